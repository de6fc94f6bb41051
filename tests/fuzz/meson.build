fuzz_sources = files(
  '../../app/window/help/markdown.c',
  'fuzz.c',
  'mutate.c',
  'open.c',
  'parts.c',
  'projects.c',
  'rasters.c',
  'shapes.c',
)
