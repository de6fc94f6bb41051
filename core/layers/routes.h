/* A route's or a town's layer meets the paths, the water and the houses of the nearest layers
 * beneath it that have any, unless it was wired otherwise, and goes on doing so as layers come, go
 * and move. */
#pragma once

#include "core/graph/edit.h"

/* Before an edit: takes out those usual wires, and lists their ports. */
GArray *tarn_layers_release_routes(TarnGraph *graph);

/* After it: makes them anew, and routes all wires through their groups' ports. */
void tarn_layers_rewire_routes(TarnGraph *graph, const GArray *released);

/* Keeps a new scatter off the roads, the town and the water of Height. Other nodes stay as they
 * are. */
void tarn_layers_find_obstacles(TarnGraph *graph, const char *id);
