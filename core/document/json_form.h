/* The JSON form of a project: for scripts, version control and the clipboard. */
#pragma once

#include "core/graph/graph.h"

/* The graph is not sealed. length may be -1. */
TarnGraph *tarn_json_form_parse(const char *text, gssize length, GError **error);

/* One line for each node, in the project's order, with members in their type's order. */
char *tarn_json_form_print(const TarnGraph *graph);

GVariant *tarn_georeference_value(const TarnGeoreference *place);
GVariant *tarn_world_to_json(const TarnWorld *world);
bool tarn_world_from_json(GVariant *json, TarnWorld *world, GError **error);
GVariant *tarn_node_to_json(const TarnNode *node); /* without its blobs */
TarnNode *tarn_node_from_json(GVariant *json, GError **error);
