node_types += {'climate': []}
