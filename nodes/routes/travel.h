/* Costing arcs before the route has a height profile. It carries the range of heights that the
 * grade would let it have reached, while keeping near the ground. */
#pragma once

#include "nodes/routes/land.h"

typedef struct {
    TarnPose pose;
    double east, north; /* its heading again, so that a step needs no sines */
    float low, high;
    float cost, length_m;
    float climb_m;     /* the most that it could have climbed */
    float winding;     /* the radians that it has lately turned, either way */
    float structure_m; /* how long it has been on a bridge or in a tunnel */
} TarnTravel;

/* What stood in the way, when a route could not go on. */
typedef enum {
    TARN_UNHINDERED,
    TARN_BY_EDGE,
    TARN_BY_WATER,
    TARN_BY_DEPTH, /* of a bridge, a tunnel or earthworks */
} TarnHindrance;

/* An arc in equal steps, after each of which the land is read. */
typedef struct {
    int steps;
    double step_m, curvature;
    double ahead_m, left_m, cosine, sine;
    double climb_m, turn_rate;
    double turn, fading; /* what a step adds to the winding, and the share of that which it keeps */
} TarnStride;

TarnStride tarn_stride(const TarnLand *land, TarnArc arc, double sample_m);
TarnTravel tarn_travel_from(TarnPose pose, double z);

/* One step, on the map alone. */
static inline void tarn_travel_step(TarnTravel *travel, const TarnStride *stride)
{
    double east = travel->east;
    double north = travel->north;
    travel->pose.x += stride->ahead_m * east - stride->left_m * north;
    travel->pose.y += stride->ahead_m * north + stride->left_m * east;
    travel->pose.heading += stride->curvature * stride->step_m;
    travel->east = stride->cosine * east - stride->sine * north;
    travel->north = stride->cosine * north + stride->sine * east;
}

/* spot gets the last reading. */
TarnHindrance tarn_travel(const TarnLand *land, TarnTravel *travel, const TarnStride *stride,
                          TarnSpot *spot);
TarnHindrance tarn_travel_link(const TarnLand *land, TarnTravel *travel, const TarnArcLink *link,
                               double sample_m, TarnSpot *spot);

/* Counts a stretch at this height toward the longest bridge or tunnel. */
TarnHindrance tarn_travel_pass(const TarnLand *land, TarnTravel *travel, const TarnSpot *spot,
                               double z, double length_m);

/* How far z lies beyond its range; negative if below. */
static inline double tarn_travel_miss_m(const TarnTravel *travel, double z)
{
    return z - CLAMP(z, travel->low, travel->high);
}

/* About what it costs to make up for being so far above the ground, or below. */
double tarn_recovery_cost(const TarnLand *land, const TarnSpot *spot, double above_m);
