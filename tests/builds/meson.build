family_suites += [
  'builds/test_engines',
  'builds/test_build_outputs',
  'builds/test_farm',
  'builds/test_slurm',
]
