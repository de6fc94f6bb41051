render_sources = files(
  'render/camera.c',
  'render/gl.c',
  'render/offscreen.c',
  'render/patches.c',
  'render/renderer.c',
)

cli_sources = files(
  'cli/bench.c',
  'cli/lists.c',
  'cli/main.c',
  'cli/projects.c',
  'cli/rasters.c',
  'cli/render.c',
  'cli/session.c',
)

graphics = [dependency('epoxy', include_type: 'system'), dependency('cglm', include_type: 'system').partial_dependency(compile_args: true, includes: true)]
renderer = declare_dependency(
  link_whole: static_library(
    'tarn-render',
    render_sources,
    viewport_shaders,
    dependencies: [core, graphics],
    c_args: strict_flags,
  ),
  dependencies: graphics,
)

cli = executable(
  'tarn-cli',
  cli_sources,
  dependencies: [engine, renderer],
  c_args: strict_flags,
  install: true,
)
