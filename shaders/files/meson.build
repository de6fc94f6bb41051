kernel_names += ['files/feather']
