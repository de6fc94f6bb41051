node_types += {
  'landforms': [
    'mountain',
    'ridge',
    'hills',
    'plateau',
    'canyon',
    'crater',
    'volcano',
    'island',
    'dune_field',
    'outcrops',
    'cliff',
    'fault',
  ],
}
node_sources += files('landform.c')
