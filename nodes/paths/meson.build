node_types += {'paths': []}
