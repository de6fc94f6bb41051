family_suites += [
  'files/test_import_formats',
  'files/test_import_models',
  'files/test_import_places',
  'files/test_import_shapes',
]
