kernel_names += ['stamps/stamp']
