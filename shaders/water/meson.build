kernel_names += [
  'water/accumulate',
  'water/descend',
  'water/merge',
  'water/rain',
  'water/solve',
]
