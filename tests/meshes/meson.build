family_suites += ['meshes/test_terrain_meshes']
