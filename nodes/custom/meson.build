node_types += {'custom': []}
