family_suites += [
  'library/test_generators',
  'library/test_landforms',
  'library/test_filters',
  'library/test_masks',
  'library/test_horizons',
  'library/test_colour',
  'library/test_kernels',
  'library/test_outlines',
  'library/test_reach',
]
