node_types += {
  'erosion': [
    'erosion',
    'mountain_range',
    'gullies',
    'thermal',
    'strata',
    'snow',
    'dunes',
  ],
}
node_sources += files('fluvial.c', 'heap.c', 'pyramid.c', 'slide.c', 'slump.c')
