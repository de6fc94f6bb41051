kernel_names += [
  'colour/gradient_map',
  'colour/adjust_colour',
  'colour/split',
  'colour/normal_map',
  'colour/hillshade',
]
