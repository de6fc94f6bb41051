node_types += {'materials': []}
