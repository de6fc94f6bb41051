node_types += {'paths': ['network', 'terraform']}
node_sources += files('bins.c', 'carving.c', 'following.c', 'pieces.c', 'sections.c')
