node_types += {
  'masks': [
    'slope',
    'height_range',
  ],
}
