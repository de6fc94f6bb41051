node_types += {
  'water': [
    'fill',
    'lakes',
    'flow',
    'wetness',
    'watersheds',
  ],
}
node_sources += files('catchment.c', 'drainage.c', 'flow_tree.c', 'standing.c')
