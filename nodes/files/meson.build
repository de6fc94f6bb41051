node_types += {
  'files': [
    'import',
    'output',
  ],
}
