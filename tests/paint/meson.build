family_suites += ['paint/test_brushes', 'paint/test_paint_layers']
