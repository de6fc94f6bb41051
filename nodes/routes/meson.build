node_types += {'routes': ['road', 'road_network', 'rail']}
node_sources += files(
  'align.c',
  'crossings.c',
  'curve.c',
  'footings.c',
  'guide.c',
  'joint.c',
  'junctions.c',
  'land.c',
  'line.c',
  'pathfinder.c',
  'pieces.c',
  'profile.c',
  'route.c',
  'search.c',
  'traffic.c',
  'travel.c',
)
