# Each family lists its types, in the order in which the window offers them. The type KEY is
# tarn_KEY_type in FAMILY/KEY.c.
node_types = {}
node_sources = files('node.c', 'nodes.c', 'processor.c', 'products.c', 'starter.c')
families = [
  'generators',
  'landforms',
  'filters',
  'erosion',
  'water',
  'masks',
  'colour',
  'routes',
  'paths',
  'outlines',
  'settlements',
  'objects',
  'paint',
  'stamps',
  'climate',
  'materials',
  'scatter',
  'custom',
  'files',
]
each_type = ''
foreach family : families
  subdir(family)
  foreach key : node_types[family]
    node_sources += files(family / key + '.c')
    each_type += ' X(@0@)'.format(key)
  endforeach
endforeach
configure_file(output: 'type_list.h', configuration: {'EACH_TYPE(X)': each_type})

nodes_library = static_library('tarn-nodes', node_sources, dependencies: [core, geos], c_args: strict_flags)
nodes = declare_dependency(link_with: nodes_library, dependencies: [core, geos])

glsl_tool = executable('glsl-tool', 'glsl_tool.c', dependencies: nodes, c_args: strict_flags)
