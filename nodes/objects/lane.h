/* The line along a path, or beside it, on which meshes are set, measured by its own length. */
#pragma once

#include "core/geometry/bezier.h"
#include "core/geometry/ground.h"
#include "core/mesh/vector.h"

typedef struct {
    const TarnKnot *knots;
    int side; /* 1 is the left edge and 0 the middle. The right, -1, runs backward. */
    double offset_m;
    const TarnGround *ground; /* to lie on; or NULL, for the path's own height */
    GArray *marks;
    double length_m;
} TarnLane;

typedef struct {
    Vector at;
    Vector axes[3]; /* along, to the left and up. Only the middle lane is banked. */
    double width_m;
    double from_middle_m;
} TarnLanePlace;

/* Once the members before marks are set. */
void tarn_lane_measure(TarnLane *lane, guint knot_count);
void tarn_lane_clear(TarnLane *lane);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TarnLane, tarn_lane_clear)

TarnLanePlace tarn_lane_at(const TarnLane *lane, double distance_m);
