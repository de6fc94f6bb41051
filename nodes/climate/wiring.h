/* Edits that put a biome table to work. They follow core/graph/edit.h's rules. */
#pragma once

#include "core/graph/edit.h"

/* Feeds it from the project's climate, which is added if there is none. Returns that node's id. */
const char *tarn_biome_edit_wire_climate(TarnGraph *graph, const char *id, GError **error);

/* Gives each of its five natural surfaces a material output, unless something reads it already. */
bool tarn_biome_edit_add_materials(TarnGraph *graph, const char *id, GError **error);
bool tarn_biome_lacks_materials(const TarnGraph *graph, const char *id);
