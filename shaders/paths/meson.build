kernel_names += ['paths/carve', 'paths/distance', 'paths/surface']
