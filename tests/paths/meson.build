family_suites += ['paths/test_network', 'paths/test_terraform']
