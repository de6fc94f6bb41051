node_types += {'climate': ['climate', 'biome']}
node_sources += files('air.c', 'edits.c', 'shipped.c')
