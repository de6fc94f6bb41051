kernel_names += []
