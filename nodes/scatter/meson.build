node_types += {'scatter': []}
