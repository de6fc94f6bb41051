node_types += {
  'generators': [
    'noise',
    'constant',
  ],
}
