family_suites += ['settlements/test_settlements', 'settlements/test_town_edits']
