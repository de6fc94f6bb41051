node_types += {
  'masks': [
    'slope',
    'height_range',
    'aspect',
    'curvature',
    'relief',
    'roughness',
    'shore',
    'sun',
    'occlusion',
    'wind',
    'visibility',
    'select_colour',
    'threshold',
  ],
}
node_sources += files('horizon.c', 'steepness.c')
