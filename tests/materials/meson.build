family_suites += ['materials/test_materials', 'materials/test_looks']
