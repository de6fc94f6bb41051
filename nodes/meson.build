node_sources = files(
  'colour/gradient_map.c',
  'colour/palettes.c',
  'files/import.c',
  'files/output.c',
  'filters/blur.c',
  'filters/combine.c',
  'filters/levels.c',
  'generators/noise.c',
  'masks/height_range.c',
  'masks/slope.c',
  'node.c',
  'nodes.c',
  'starter.c',
)

nodes_library = static_library('tarn-nodes', node_sources, dependencies: core, c_args: strict_flags)
nodes = declare_dependency(link_with: nodes_library, dependencies: core)

glsl_tool = executable('glsl-tool', 'glsl_tool.c', dependencies: nodes, c_args: strict_flags)
