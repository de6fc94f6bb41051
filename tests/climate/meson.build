family_suites += ['climate/test_weather', 'climate/test_biomes', 'climate/test_terrain_library']
