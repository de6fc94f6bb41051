node_types += {'outlines': []}
node_sources += files('geos.c')
