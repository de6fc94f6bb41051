kernel_names += [
  'climate/temperature',
  'climate/humidity',
  'climate/steep',
  'climate/spread',
  'climate/specks',
  'climate/colour',
  'climate/plants',
  'climate/materials',
  'climate/beach',
  'climate/terrain_library',
]
