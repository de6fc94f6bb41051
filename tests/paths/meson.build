family_suites += ['paths/test_network', 'paths/test_found_paths', 'paths/test_terraform']
