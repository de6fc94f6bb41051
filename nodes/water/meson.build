node_types += {
  'water': [
  ],
}
node_sources += files('drainage.c', 'flow_tree.c')
