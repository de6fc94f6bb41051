node_types += {'outlines': []}
