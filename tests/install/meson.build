test(
  'install',
  executable('test_install', 'test_install.c', dependencies: driver, build_by_default: false),
  depends: [cli, program, modules, translations, installed_data, project_copies],
  env: {'TARN_CLI': cli.full_path(), 'TARN_SOURCE': meson.project_source_root()},
  timeout: 900,
)
