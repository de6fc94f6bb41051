node_types += {
  'generators': [
    'noise',
    'constant',
    'voronoi',
    'gradient',
    'waves',
    'shape',
  ],
}
