node_types += {'paint': ['paint', 'paint_colour', 'drawn_areas']}
node_sources += files('coat.c', 'tiles.c')
