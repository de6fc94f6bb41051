node_types += {
  'water': [
    'fill',
    'lakes',
    'river',
    'flow',
    'wetness',
    'watersheds',
    'water',
    'coast',
  ],
}
node_sources += files('catchment.c', 'drainage.c', 'flow_tree.c', 'shallow.c', 'standing.c')
node_sources += files('confluence.c', 'hollows.c', 'meander.c', 'riverbed.c', 'runoff.c', 'streams.c')
