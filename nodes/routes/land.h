/* What a route must keep to, and what it costs to build. A metre on flat, dry ground costs 1. */
#pragma once

#include "core/geometry/ground.h"
#include "nodes/routes/traffic.h"

/* All are doubles, to be hashed. The costs are multiples of the usual ones. */
typedef struct {
    double max_grade, min_radius_m, width_m;
    double max_bridge_m, max_tunnel_m; /* 0 for none */
    double max_detour_m;
    double grade_cost, turn_cost, slope_cost, earthworks_cost, water_cost, bridge_cost, tunnel_cost;
    double curviness, avoid_cost, prefer;
    double bend_m;  /* the radius of a bend that usually costs as much again as a straight */
    double slack_m; /* the cut or fill that the search takes for granted */
    double attraction;
    double effort;
} TarnRouteRules;

typedef struct {
    TarnRouteRules rules;
    double size_m[2], sea_level_m;
    const TarnGround *heights;
    const TarnGround *water, *avoid, *prefer; /* each may be NULL */
    const TarnTraffic *existing, *legs; /* likewise: other routes, and this one's other legs */
    const TarnTraffic *arm;         /* likewise: the other arm of the joint that is being bent */
    bool (*goes_on)(void *context); /* likewise */
    void *context;

    /* Set by tarn_land_prepare. Each step of the work leaves a margin for the steps after it. */
    double search_grade, fit_grade;
    double search_curvature, fit_curvature;
    double spacing_m; /* of a line's points */
    double bend_m;    /* the rules' own, for this curviness and cost of turning */
    double clear_m;   /* the least from the centre line to another line's edge */
    double apart_m;   /* from how far another line counts as beside it */
} TarnLand;

#define TARN_TURN_RATE 1.2   /* see tarn_land_turn_rate */
#define TARN_HEADROOM_M 7.0  /* of one line over another */
#define TARN_FREEBOARD_M 2.5 /* of a bridge over water */
#define TARN_COVER_M 8.0     /* the least over a tunnel */

typedef struct {
    float ground;
    float surface; /* the height to follow: the ground's, or a bridge's over water */
    float slope;
    float toll, share; /* masks and other lines add one to the cost, and multiply it by the other */
    bool wet, crossing, level_crossing;
    float crossed_z;
} TarnSpot;

void tarn_land_prepare(TarnLand *land);
TarnSpot tarn_land_spot(const TarnLand *land, double x, double y);

/* The cost of a metre at this height, but for its grade and turning. */
double tarn_land_rate(const TarnLand *land, const TarnSpot *spot, double z);

/* Whichever is the cheapest there. */
TarnFooting tarn_land_footing(const TarnLand *land, const TarnSpot *spot, double z);

/* What it costs to turn back on a slope. */
double tarn_land_hairpin_cost(const TarnLand *land, double slope);

static inline bool tarn_land_goes_on(const TarnLand *land)
{
    return !land->goes_on || land->goes_on(land->context);
}

static inline TarnBox tarn_land_box(const TarnLand *land)
{
    return (TarnBox){{0, 0}, {land->size_m[0], land->size_m[1]}};
}

static inline bool tarn_land_holds(const TarnLand *land, double x, double y)
{
    /* A waypoint may lie on the very edge, and an arc ends only about there. */
    return x >= -1e-4 && y >= -1e-4 && x <= land->size_m[0] + 1e-4 && y <= land->size_m[1] + 1e-4;
}

/* The share of the grade that is allowed in a bend, whose inner side is steeper than its middle. */
static inline double tarn_easing(double curvature)
{
    return 1 - MIN(4 * fabs(curvature), 0.25);
}

/* The square favours wide bends, and the other term few of them, with straights between. */
static inline double tarn_land_turn_rate(const TarnLand *land, double curvature)
{
    double tightness = fabs(curvature) * land->bend_m;
    return tightness * (tightness + TARN_TURN_RATE);
}

static inline double tarn_land_grade_rate(const TarnLand *land, double grade)
{
    double share = grade / land->rules.max_grade;
    return 0.3 * land->rules.grade_cost * share * share;
}
