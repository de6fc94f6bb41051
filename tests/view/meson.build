family_suites += ['view/test_scenes']
