node_types += {'settlements': []}
