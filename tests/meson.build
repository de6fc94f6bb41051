cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

suites = [
  'every_node',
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
  link_with: static_library('test-support', 'support.c', dependencies: [nodes, cmocka]),
  dependencies: [engine, cmocka],
)

# Beside the programs' folder, so that the suites find the modules and samples as they do.
foreach path : family_suites
  name = path.split('/')[-1].substring(5)
  test(
    name,
    executable('test_' + name, path + '.c', dependencies: support),
    depends: [cli, modules],
    env: {'TARN_CLI': cli.full_path(), 'TARN_SOURCE': meson.project_source_root()},
    timeout: 900,
  )
endforeach
