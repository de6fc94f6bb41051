family_suites += ['meshes/test_mesh_files', 'meshes/test_terrain_meshes', 'meshes/test_path_meshes']
