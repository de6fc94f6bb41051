kernel_names += [
  'erosion/aggrade',
  'erosion/cut',
  'erosion/lift',
  'erosion/refine',
  'erosion/restore',
  'erosion/settle',
  'erosion/slide',
  'erosion/slide_end',
  'erosion/slide_start',
  'erosion/stream_power',
  'erosion/wear',
  'erosion/weather',
]
