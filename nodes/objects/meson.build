node_types += {'objects': []}
