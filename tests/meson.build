cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

suites = [
  'every_node',
  'samples',
]

# Suites for families of nodes, as FOLDER/test_NAME.
family_suites = []
libraries = {} # that some suites link, by name
folders = [
  'builds',
  'climate',
  'core',
  'files',
  'library',
  'limits',
  'materials',
  'meshes',
  'paint',
  'paths',
  'routes',
  'safety',
  'scatter',
  'settlements',
  'stamps',
  'translation',
  'view',
  'water',
]
foreach folder : folders
  subdir(folder)
endforeach
foreach name : suites
  family_suites += 'test_' + name
endforeach

support = declare_dependency(
  link_with: static_library(
    'test-support',
    files('support/fields.c', 'support/files.c', 'support/graphs.c', 'support/nodes.c', 'support/programs.c', 'support/suite.c'),
    dependencies: [nodes, cmocka],
    build_by_default: false,
  ),
  dependencies: [engine, cmocka],
  link_args: cc.get_supported_link_arguments('-fuse-ld=gold'), # it takes a third of the time
)

# Beside the programs' folder, so that the suites find the modules and samples as they do.
foreach path : family_suites
  name = path.split('/')[-1].substring(5)
  test(
    name,
    executable('test_' + name, path + '.c', dependencies: path.startswith('view/') ? [support, renderer] : support, link_with: libraries.get(name, []), build_by_default: false),
    depends: [cli, modules, translations, project_copies],
    env: {'TARN_CLI': cli.full_path(), 'TARN_SOURCE': meson.project_source_root()},
    timeout: 900,
    priority: name in ['every_node', 'bench', 'samples'] ? 1 : 0, # the longest start first
  )
endforeach

# Only clang links it, in scripts/fuzz's own build folder. Without -no-pie, clang 14's sanitizers
# fail at random on newer kernels.
subdir('fuzz')
fuzzer = executable(
  'fuzz-targets',
  fuzz_sources,
  dependencies: [nodes, dependency('md4c', required: false), dependency('sqlite3'), dependency('zlib')],
  link_args: ['-fsanitize=fuzzer', '-no-pie', '-Wl,--wrap=json_parser_load_from_data'],
  build_by_default: false,
)
alias_target('fuzzer', fuzzer, modules)

# scripts/sanitize compiles these itself. This tells the linter how.
static_library('sanitizer-notes', 'sanitizers/address.c', 'sanitizers/drivers.c', 'sanitizers/thread.c', 'sanitizers/toolkit.c', dependencies: gio, build_by_default: false)

window_suites = [
  'builds',
  'climate',
  'help',
  'import',
  'jobs',
  'library',
  'paint',
  'panels',
  'paths',
  'popups',
  'rescue',
  'settlements',
  'stamps',
  'tables',
  'window',
]
if not adwaita.found()
  subdir_done()
endif

x11 = [dependency('gtk4-x11', include_type: 'system'), dependency('x11')]
driver = declare_dependency(
  link_with: static_library('test-driver', 'window/driver.c', dependencies: [nodes, cmocka, adwaita, graphics, x11], build_by_default: false),
  dependencies: [support, window, x11],
)
foreach name : window_suites
  test(
    name,
    executable('test_' + name, 'window/test_@0@.c'.format(name), dependencies: driver, link_with: libraries.get(name, []), build_by_default: false),
    depends: [cli, program, modules, project_copies],
    env: {'TARN_CLI': cli.full_path(), 'TARN_PROGRAM': program.full_path(), 'TARN_SOURCE': meson.project_source_root()},
    is_parallel: false,
    timeout: 900,
  )
endforeach

xtst = dependency('xtst', required: false)
if xtst.found()
  test(
    'random',
    executable(
      'test_random',
      'window/test_random.c',
      files('window/random/chance.c', 'window/random/controls.c', 'window/random/fence.c'),
      files('window/random/gestures.c', 'window/random/hands.c', 'window/random/moves.c', 'window/random/sight.c'),
      dependencies: [driver, xtst],
      link_args: '-Wl,--wrap=tarn_evaluator_build',
      build_by_default: false,
    ),
    depends: modules,
    is_parallel: false,
    timeout: 900,
  )
endif

subdir('install')
