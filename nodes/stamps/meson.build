node_types += {'stamps': ['stamp', 'asset']}
node_sources += files('brushes.c', 'points.c', 'raster.c', 'sources.c')
