/* Keeping places clear of shapes: areas, paths with their width, and points. A point takes up its
 * kind's `room_m` if it has one, and otherwise the volume of the box round its mesh. */
#pragma once

#include "core/geometry/shapes.h"

typedef struct Obstacles Obstacles;

Obstacles *obstacles_new(const TarnShapes *shapes, double clearance_m); /* borrows them */
void obstacles_free(Obstacles *obstacles);

/* Removes, from first on, the instances that stand in the way. All of those lie within box. */
void obstacles_clear(const Obstacles *obstacles, TarnBox box, GArray *instances, guint first);
