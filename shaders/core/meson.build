kernel_names += [
  'core/blend',
  'core/blend_colour',
  'core/clamp',
  'core/gaussian',
  'core/resample',
  'core/scale',
  'core/sum',
]
