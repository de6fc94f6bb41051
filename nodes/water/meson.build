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
node_sources += files(
  'catchment.c',
  'channel.c',
  'confluence.c',
  'drainage.c',
  'flow_tree.c',
  'hollows.c',
  'meander.c',
  'riverbed.c',
  'runoff.c',
  'shallow.c',
  'standing.c',
  'streams.c',
)
