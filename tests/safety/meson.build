family_suites += [
  'safety/test_fixtures',
]
