/* Three-way merging of projects by id: node by node, parameter by parameter, and row by row.
 *
 * Where both sides changed one thing differently, ours stands and theirs is kept beside it, in the
 * node's editor state under "conflicts", until someone chooses. */
#pragma once

#include "core/graph/graph.h"

/* The result is sealed. A line for each conflict, with both values, is added to conflicts. */
TarnGraph *tarn_merge(const TarnGraph *base, const TarnGraph *ours, const TarnGraph *theirs,
                      GPtrArray *conflicts);

size_t tarn_node_conflict_count(const TarnNode *node);
char *tarn_node_describe_conflict(const TarnNode *node, size_t index);
bool tarn_edit_resolve_conflict(TarnGraph *graph, const char *id, size_t index, bool take_theirs,
                                GError **error);
