node_types += {
  'water': [
    'fill',
    'lakes',
    'flow',
    'wetness',
    'watersheds',
    'water',
    'coast',
  ],
}
node_sources += files('catchment.c', 'drainage.c', 'flow_tree.c', 'shallow.c', 'standing.c')
