family_suites += [
  'core/test_cli',
  'core/test_properties',
  'core/test_engine',
  'core/test_document',
]
family_suites += ['core/test_repeats']
