kernel_names += [
  'colour/gradient_map',
]
