node_types += {
  'files': [
    'import',
    'import_colour',
    'import_vector',
    'output',
  ],
}
node_sources += files(
  'adjustment.c',
  'drawing_place.c',
  'importing.c',
  'packed_tiles.c',
  'raster_load.c',
  'raster_notes.c',
  'raster_stages.c',
)
