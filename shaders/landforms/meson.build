kernel_names += [
  'landforms/mountain',
]
