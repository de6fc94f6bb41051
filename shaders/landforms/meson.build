kernel_names += [
  'landforms/mountain',
  'landforms/ridge',
  'landforms/hills',
  'landforms/plateau',
  'landforms/canyon',
  'landforms/crater',
  'landforms/volcano',
  'landforms/island',
  'landforms/dune_field',
  'landforms/outcrops',
  'landforms/cliff',
  'landforms/fault',
]
