family_suites += ['stamps/test_stamping', 'stamps/test_assets']
