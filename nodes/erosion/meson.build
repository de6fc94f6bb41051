node_types += {
  'erosion': [
    'erosion',
    'thermal',
  ],
}
node_sources += files('fluvial.c', 'pyramid.c', 'slide.c')
