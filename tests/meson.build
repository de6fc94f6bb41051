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
subdir('core')
subdir('library')
subdir('water')
foreach name : suites
  family_suites += 'test_' + name
endforeach

support = declare_dependency(
  link_with: static_library('test-support', 'support.c', dependencies: [nodes, cmocka], build_by_default: false),
  dependencies: [engine, cmocka],
)

# Beside the programs' folder, so that the suites find the modules and samples as they do.
foreach path : family_suites
  name = path.split('/')[-1].substring(5)
  test(
    name,
    executable('test_' + name, path + '.c', dependencies: support, build_by_default: false),
    depends: [cli, modules],
    env: {'TARN_CLI': cli.full_path(), 'TARN_SOURCE': meson.project_source_root()},
    timeout: 900,
  )
endforeach

if adwaita.found()
  test(
    'window',
    executable(
      'test_window',
      files('window/driver.c', 'window/test_window.c'),
      dependencies: [support, window, dependency('gtk4-x11', include_type: 'system'), dependency('x11')],
      build_by_default: false,
    ),
    depends: [program, modules],
    env: {'TARN_PROGRAM': program.full_path()},
    is_parallel: false,
    timeout: 900,
  )
endif
