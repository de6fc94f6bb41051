node_types += {'objects': ['path_meshes']}
node_sources += files('crossings.c', 'furnish.c', 'kit.c', 'lane.c', 'pattern.c', 'structures.c')
