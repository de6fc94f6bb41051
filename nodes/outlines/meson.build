node_types += {
  'outlines': [
    'outline_mask',
    'edge_profile',
    'select_attribute',
    'offset',
    'enclose',
    'merge_shapes',
  ],
}
node_sources += files('edges.c', 'geos.c', 'outline.c')
