cli_sources = files(
  'cli/lists.c',
  'cli/main.c',
  'cli/projects.c',
  'cli/rasters.c',
  'cli/session.c',
  'cli/tmp.c',
)

cli = executable('tarn-cli', cli_sources, dependencies: engine, c_args: strict_flags, install: true)
