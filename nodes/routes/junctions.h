/* Where new paths meet those that are there already. */
#pragma once

#include "core/geometry/shapes.h"
#include "nodes/routes/line.h"

/* Moves a place onto the nearest of these sealed paths, at a knot if one is close, and gives the
 * path's heading there. False if none is within reach_m. */
bool tarn_snap_to_paths(const TarnShapes *paths, TarnLinePoint *place, double reach_m,
                        double *heading);

/* Appends sealed paths to network, split at each of the junctions (TarnLinePoint) that lies on
 * them. */
void tarn_add_split_paths(TarnShapes *network, const TarnShapes *paths, const GArray *junctions);

/* A digest of the sealed paths that come into a box. */
TarnKey tarn_digest_paths_in(TarnKey key, const TarnShapes *paths, TarnBox box);
