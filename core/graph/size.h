/* The limits on a project's size. Reading, editing and writing all check them, so that whatever is
 * saved can be opened again. */
#pragma once

#include "core/base/limits.h"
#include "core/graph/graph.h"

bool tarn_graph_check_size(const TarnGraph *graph, GError **error);

/* For a reader, before it makes so many. */
bool tarn_check_node_count(size_t count, GError **error);
bool tarn_check_member_count(const char *id, size_t count, GError **error);
