family_suites += ['limits/test_limits', 'limits/test_mesh_limits', 'limits/test_confinement']
