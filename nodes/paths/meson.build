node_types += {'paths': ['terraform']}
node_sources += files('bins.c', 'carving.c', 'following.c', 'pieces.c')
