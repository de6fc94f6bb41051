family_suites += [
  'core/test_cli',
  'core/test_properties',
  'core/test_engine',
  'core/test_document',
  'core/test_repeats',
  'core/test_layout',
  'core/test_vectors',
  'core/test_locks',
  'core/test_merge',
  'core/test_patches',
]
