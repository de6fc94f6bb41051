family_suites += ['water/test_drainage']
