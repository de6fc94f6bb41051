node_types += {
  'landforms': [
  ],
}
