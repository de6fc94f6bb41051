family_suites += ['routes/test_junctions', 'routes/test_roads']
