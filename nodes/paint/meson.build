node_types += {'paint': []}
