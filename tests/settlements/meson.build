family_suites += ['settlements/test_towns', 'settlements/test_town_edits', 'settlements/test_town_rules']
