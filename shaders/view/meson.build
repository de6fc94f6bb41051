kernel_names += ['view/skylight', 'view/sunlight']
