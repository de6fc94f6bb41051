/* The mesh files that a node's table names, as one resource for its load function to return. */
#pragma once

#include "core/mesh/load.h"

TarnResource *tarn_mesh_set_new(void);
bool tarn_mesh_set_load(TarnResource *set, TarnLoading *loading, const char *path, GError **error);
TarnResource *tarn_mesh_set_find(const TarnResource *set, const char *path); /* borrowed, or NULL */
