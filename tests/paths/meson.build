family_suites += []
