kernel_names += [
  'masks/height_range',
  'masks/slope',
]
