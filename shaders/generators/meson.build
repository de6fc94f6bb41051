kernel_names += [
  'generators/noise',
]
