node_types += {
  'filters': [
    'blur',
    'levels',
    'combine',
    'curve',
    'switch',
  ],
}
