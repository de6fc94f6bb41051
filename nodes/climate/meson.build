node_types += {'climate': ['climate', 'biome', 'terrain_library']}
node_sources += files('air.c', 'edits.c', 'patch.c', 'shipped.c', 'stroke.c', 'wiring.c')
