kernel_names += ['materials/displace', 'materials/decal', 'materials/over']
