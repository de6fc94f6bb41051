core_sources = files(
  'base/base.c',
  'base/grid.c',
  'base/json.c',
  'base/key.c',
  'base/new_file.c',
  'base/resource.c',
  'base/value.c',
  'build/build.c',
  'build/export.c',
  'document/document.c',
  'document/json_read.c',
  'document/json_write.c',
  'document/library.c',
  'document/project.c',
  'document/recovery.c',
  'document/store.c',
  'eval/cache.c',
  'eval/engine.c',
  'eval/execute.c',
  'eval/expansion.c',
  'eval/plan.c',
  'eval/recipe.c',
  'eval/resample.c',
  'eval/shelf.c',
  'eval/snapshot.c',
  'geometry/bezier.c',
  'geometry/box_index.c',
  'geometry/ground.c',
  'geometry/shapes.c',
  'graph/analysis.c',
  'graph/edit.c',
  'graph/edit_files.c',
  'graph/fragment.c',
  'graph/graph.c',
  'graph/layout.c',
  'graph/node.c',
  'graph/structure.c',
  'graph/unroll.c',
  'io/gaps.c',
  'io/png.c',
  'io/raster.c',
  'io/raw.c',
  'layers/edit.c',
  'layers/layers.c',
  'node/footprint.c',
  'node/param.c',
  'node/param_block.c',
  'node/registry.c',
  'node/type.c',
  'view/evaluator.c',
  'view/light.c',
  'view/picture.c',
  'view/preview.c',
  'view/scene.c',
)

geos = declare_dependency(
  compile_args: '-DGEOS_USE_ONLY_R_API',
  dependencies: dependency('geos', version: '>= 3.10', include_type: 'system'),
)

core_library = static_library(
  'tarn-core',
  core_sources,
  dependencies: [
    gpu,
    gmodule,
    maths,
    dependency('json-glib-1.0', include_type: 'system'),
    dependency('sqlite3', version: '>= 3.31'),
    dependency('libpng', include_type: 'system'),
    dependency('zlib'),
    dependency('libzstd'),
    cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h'),
    dependency('libxxhash', version: '>= 0.8').partial_dependency(compile_args: true, includes: true),
  ],
  c_args: strict_flags,
)
core = declare_dependency(link_with: core_library, dependencies: [gpu, maths])

# Modules are loaded on first use, so that the programs start quickly and run without their libraries.
module_folder = get_option('libdir') / 'tarn'
modules = []
subdir('io/modules')
subdir('mesh/modules')
subdir('glsl/modules')
