kernel_names += ['paint/coat', 'paint/smooth']
