kernel_names += [
  'filters/levels',
]
