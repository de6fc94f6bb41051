/* Paths as a graph of straight edges, for games' characters and maps. See docs/paths.md. */
#pragma once

#include "core/geometry/shapes.h"

/* Turns a place in world metres into an engine's axes. */
typedef void (*TarnWaypointPlace)(double at[3], void *data);

/* JSON. Waypoints lie at most spacing_m apart, and closer in bends. place may be NULL. */
char *tarn_waypoints_json(const TarnShapes *paths, double spacing_m, TarnWaypointPlace place,
                          void *data);
