/* Any shapes as straight pieces, each with a thickness. */
#pragma once

#include "core/geometry/shapes.h"

/* The ground within radius_m of a straight line. An area's edges have no radius, and a point is an
 * edge with no length. */
typedef struct {
    TarnCorner from, to;
    double radius_m;
} TarnEdge;

/* Appends the TarnEdge of one feature or point, in order. They follow a curve to a centimetre.
 * width_m serves points, and paths that have no width. */
void tarn_edges_append(GArray *edges, const TarnShapes *shapes, guint index, double width_m);

double tarn_edge_distance_m(const TarnEdge *edge, TarnCorner place); /* negative within it */

/* The TarnCorner at the ends of edges that follow each other. */
GArray *tarn_edges_corners(const GArray *edges);

static inline guint tarn_shapes_size(const TarnShapes *shapes)
{
    return shapes->type == TARN_DATA_POINTS ? shapes->instances->len : shapes->features->len;
}
