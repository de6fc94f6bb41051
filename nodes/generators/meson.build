node_types += {
  'generators': [
    'noise',
  ],
}
