family_suites += ['scatter/test_scatter']
