/* Private to merging: JSON values, where NULL means absent.
 *
 * A conflict is {"path": [key or row id, ...], "theirs": value}; with no "theirs" they removed it.
 */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    GPtrArray *path;                                               /* to the value in hand */
    GPtrArray *conflicts;                                          /* GVariant */
    bool (*holds_places)(const GPtrArray *path, const void *data); /* a list of positions */
    const void *data;
} ValueMerge;

bool values_match(GVariant *a, GVariant *b);
GVariant *merge_values(ValueMerge *merge, GVariant *base, GVariant *ours,
                       GVariant *theirs); /* full */
void merge_note_conflict(ValueMerge *merge, GVariant *theirs);

GVariant *value_at_path(GVariant *value, GVariant *path);
GVariant *value_with_path(GVariant *value, GVariant *path, size_t depth, GVariant *replacement);

/* conflicts.c */
GVariant *node_substance(const TarnNode *node); /* its JSON without its layout; full */
char *conflict_describe(GVariant *ours, GVariant *conflict);
