kernel_names += ['paint/coat']
