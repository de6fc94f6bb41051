family_suites += ['paths/test_terraform']
