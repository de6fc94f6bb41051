node_types += {
  'colour': [
    'gradient_map',
    'colour',
    'adjust_colour',
    'split',
    'pack',
    'normal_map',
    'hillshade',
  ],
}
node_sources += files('palettes.c', 'photo_palette.c')
