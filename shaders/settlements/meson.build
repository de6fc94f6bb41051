kernel_names += ['settlements/level', 'settlements/paint']
