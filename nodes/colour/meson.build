node_types += {
  'colour': [
    'gradient_map',
  ],
}
node_sources += files('palettes.c')
