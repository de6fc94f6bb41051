node_types += {'materials': ['displace', 'decal']}
