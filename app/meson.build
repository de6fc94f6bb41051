render_sources = files(
  'render/camera.c',
  'render/canopy.c',
  'render/clusters.c',
  'render/cull.c',
  'render/dressing.c',
  'render/gl.c',
  'render/instances.c',
  'render/levels.c',
  'render/meadow.c',
  'render/models.c',
  'render/offscreen.c',
  'render/pace.c',
  'render/patches.c',
  'render/plan.c',
  'render/programs.c',
  'render/rehearsal.c',
  'render/renderer.c',
  'render/shadows.c',
)

cli_sources = files(
  'cli/bench/bench.c',
  'cli/bench/growth.c',
  'cli/bench/build.c',
  'cli/bench/climate.c',
  'cli/bench/erosion.c',
  'cli/bench/evaluator.c',
  'cli/bench/import.c',
  'cli/bench/library.c',
  'cli/bench/materials.c',
  'cli/bench/meshes.c',
  'cli/bench/paint.c',
  'cli/bench/paths.c',
  'cli/bench/routes.c',
  'cli/bench/scatter.c',
  'cli/bench/settlements.c',
  'cli/bench/stamps.c',
  'cli/bench/water.c',
  'cli/build.c',
  'cli/completion.c',
  'cli/describe.c',
  'cli/eval.c',
  'cli/lists.c',
  'cli/lock.c',
  'cli/main.c',
  'cli/merge.c',
  'cli/palette.c',
  'cli/projects.c',
  'cli/render.c',
  'cli/session.c',
  'cli/submit.c',
)

# cli/bench/NAME.c defines bench_NAME_cases, and window/tools/NAME.c tarn_NAME_tool.
bench_suites = [
  'build',
  'climate',
  'erosion',
  'evaluator',
  'import',
  'library',
  'materials',
  'meshes',
  'paint',
  'paths',
  'routes',
  'scatter',
  'settlements',
  'stamps',
  'water',
]
node_tools = [
  'areas',
  'biome',
  'conflicts',
  'import',
  'kernel',
  'materials',
  'network',
  'objects',
  'paint',
  'places',
  'profile',
  'route',
  'settlement',
]
lists = {}
foreach macro, names : {'EACH_BENCH_SUITE(X)': bench_suites, 'EACH_NODE_TOOL(X)': node_tools}
  calls = ''
  foreach name : names
    calls += ' X(@0@)'.format(name)
  endforeach
  lists += {macro: calls}
endforeach
configure_file(output: 'lists.h', configuration: lists)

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

run_target(
  'pack',
  command: [
    files('../scripts/pack'),
    meson.project_build_root() / 'tarn-cli',
    cli,
    get_option('libdir'),
    modules,
  ],
)

adwaita = dependency('libadwaita-1', version: '>= 1.2', required: get_option('window'), include_type: 'system')
subdir('data')
if not adwaita.found()
  subdir_done()
endif

window_sources = files(
  'window/build/dialog.c',
  'window/build/map.c',
  'window/build/numbers.c',
  'window/build/outlook.c',
  'window/build/size.c',
  'window/clicks.c',
  'window/commands.c',
  'window/dialogs.c',
  'window/drawing.c',
  'window/graph/canvas.c',
  'window/graph/canvas_adding.c',
  'window/graph/canvas_commands.c',
  'window/graph/canvas_draw.c',
  'window/graph/canvas_pointer.c',
  'window/graph/canvas_wiring.c',
  'window/help/help.c',
  'window/help/manual.c',
  'window/help/markdown.c',
  'window/help/page.c',
  'window/inspector/exporting.c',
  'window/inspector/field.c',
  'window/inspector/inputs.c',
  'window/inspector/inspector.c',
  'window/inspector/locking.c',
  'window/inspector/notes.c',
  'window/inspector/places.c',
  'window/inspector/presets.c',
  'window/inspector/range.c',
  'window/inspector/slider.c',
  'window/inspector/stops.c',
  'window/inspector/table.c',
  'window/layers/adding.c',
  'window/layers/commands.c',
  'window/layers/line.c',
  'window/layers/overview.c',
  'window/layers/panel.c',
  'window/layers/pointer.c',
  'window/layers/sources.c',
  'window/picker.c',
  'window/popups.c',
  'window/preferences.c',
  'window/session.c',
  'window/shell/actions.c',
  'window/shell/build.c',
  'window/shell/editor.c',
  'window/shell/files.c',
  'window/shell/header.c',
  'window/shell/saving.c',
  'window/shell/shipped.c',
  'window/shell/shortcuts.c',
  'window/shell/start.c',
  'window/shell/status.c',
  'window/shell/watch.c',
  'window/shell/window.c',
  'window/shell/world.c',
  'window/shelve.c',
  'window/tools/areas/areas.c',
  'window/tools/areas/bar.c',
  'window/tools/areas/marks.c',
  'window/tools/areas/pointer.c',
  'window/tools/bar.c',
  'window/tools/biome/biome.c',
  'window/tools/biome/chart.c',
  'window/tools/biome/panel.c',
  'window/tools/conflicts.c',
  'window/tools/errand.c',
  'window/tools/import/import.c',
  'window/tools/import/panel.c',
  'window/tools/kernel/code_view.c',
  'window/tools/kernel/consent.c',
  'window/tools/kernel/kernel.c',
  'window/tools/marks.c',
  'window/tools/materials.c',
  'window/tools/network/bar.c',
  'window/tools/network/grips.c',
  'window/tools/network/marks.c',
  'window/tools/network/network.c',
  'window/tools/network/panel.c',
  'window/tools/network/pointer.c',
  'window/tools/objects/bar.c',
  'window/tools/objects/capturing.c',
  'window/tools/objects/choosing.c',
  'window/tools/objects/gizmo.c',
  'window/tools/objects/marks.c',
  'window/tools/objects/objects.c',
  'window/tools/objects/panel.c',
  'window/tools/objects/pointer.c',
  'window/tools/paint/bar.c',
  'window/tools/paint/beneath.c',
  'window/tools/paint/freeze.c',
  'window/tools/paint/paint.c',
  'window/tools/paint/settings.c',
  'window/tools/pen.c',
  'window/tools/places.c',
  'window/tools/profile/chart.c',
  'window/tools/profile/profile.c',
  'window/tools/route.c',
  'window/tools/settlement/bar.c',
  'window/tools/settlement/marks.c',
  'window/tools/settlement/panel.c',
  'window/tools/settlement/settlement.c',
  'window/tools/tool.c',
  'window/tools/toolbox.c',
  'window/viewport/handles.c',
  'window/viewport/map.c',
  'window/viewport/marks.c',
  'window/viewport/navigation.c',
  'window/viewport/outlines.c',
  'window/viewport/pane.c',
  'window/viewport/tool_input.c',
  'window/viewport/viewport.c',
  'window/widgets.c',
  'window/wrapping.c',
)

# scripts/pictures renders these, for the gallery and the start page.
picture_names = sample_names
foreach family, keys : node_types
  picture_names += keys
endforeach
picture_entries = ''
foreach name : picture_names
  if import('fs').is_file('pictures' / name + '.jpg')
    picture_entries += '<file>pictures/@0@.jpg</file>'.format(name)
  endif
endforeach

window_resources = gnome.compile_resources(
  'window-resources',
  configure_file(input: 'window.gresource.xml.in', output: 'window.gresource.xml', configuration: {'PICTURES': picture_entries}),
  c_name: 'tarn_window',
)

window = declare_dependency(
  link_whole: static_library(
    'tarn-window',
    window_sources,
    window_resources,
    dependencies: [nodes, graphics, adwaita, dependency('md4c')],
    c_args: strict_flags,
  ),
  dependencies: [engine, renderer, adwaita],
)

program = executable('tarn', 'main.c', dependencies: window, c_args: strict_flags, install: true)
