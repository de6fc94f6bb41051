node_types += {
  'erosion': [
    'erosion',
    'mountain_range',
    'gullies',
    'gullies_2',
    'thermal',
    'strata',
    'snow',
    'dunes',
  ],
}
node_sources += files('extremes.c', 'fluvial.c', 'heap.c', 'pyramid.c', 'slide.c', 'slump.c')
