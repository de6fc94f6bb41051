family_suites += [
  'water/test_drainage',
  'water/test_erosion',
  'water/test_hydrology',
  'water/test_odd_ground',
  'water/test_rivers',
  'water/test_running_water',
  'water/test_slopes',
  'water/test_tiles',
]
