node_types += {'routes': []}
