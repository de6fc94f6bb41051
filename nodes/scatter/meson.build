node_types += {'scatter': ['scatter', 'point_density']}
node_sources += files('clearance.c', 'pattern.c', 'sowing.c', 'species.c')
