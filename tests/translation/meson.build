family_suites += 'translation/test_translation'
