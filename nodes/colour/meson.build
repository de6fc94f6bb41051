node_types += {
  'colour': [
    'gradient_map',
    'colour',
  ],
}
node_sources += files('palettes.c')
