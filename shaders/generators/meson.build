kernel_names += [
  'generators/noise',
  'generators/noise_strips',
  'generators/voronoi',
  'generators/gradient',
  'generators/waves',
  'generators/shape',
]
