node_types += {'stamps': []}
