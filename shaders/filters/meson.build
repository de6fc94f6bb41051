kernel_names += [
  'filters/levels',
  'filters/curve',
]
