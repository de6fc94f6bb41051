kernel_names += [
  'generators/noise',
  'generators/voronoi',
  'generators/gradient',
  'generators/waves',
  'generators/shape',
]
