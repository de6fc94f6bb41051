node_types += {
  'landforms': [
    'mountain',
  ],
}
node_sources += files('landform.c')
