node_types += {
  'files': [
    'import',
    'import_vector',
    'output',
  ],
}
node_sources += files('adjustment.c', 'drawing_place.c')
