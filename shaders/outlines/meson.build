kernel_names += [
  'outlines/distance',
  'outlines/outline_mask',
  'outlines/edge_profile',
]
