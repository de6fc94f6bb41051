/* The user's own groups and presets, kept as JSON forms in their data folder. */
#pragma once

#include "core/graph/graph.h"

/* A shelf is "groups", "stacks", or "presets/" and a node type's key. */
bool tarn_library_save(const char *shelf, const char *name, const TarnGraph *fragment,
                       GError **error);
TarnGraph *tarn_library_load(const char *shelf, const char *name, GError **error);
GPtrArray *tarn_library_list(const char *shelf); /* names, sorted */
