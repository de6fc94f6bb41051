node_types += {
  'filters': [
    'blur',
    'levels',
    'combine',
    'curve',
    'switch',
    'smear',
    'sharpen',
    'median',
    'deband',
    'grow',
    'warp',
    'terrace',
    'clamp',
    'normalise',
    'flatten',
    'transform',
    'mirror',
    'edge_falloff',
    'distance',
  ],
}
node_sources += files('affine.c', 'contour_distance.c')
