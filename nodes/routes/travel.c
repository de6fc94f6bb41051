#include "nodes/routes/travel.h"

#define DEEP_M 12.0    /* from here on, it may well be a bridge or a tunnel */
#define DEEPEST_M 35.0 /* of earthworks, where those are not allowed */

TarnHindrance tarn_travel_pass(const TarnLand *land, TarnTravel *travel, const TarnSpot *spot,
                               double z, double length_m)
{
    double above_m = z - spot->ground;
    if (fabs(above_m) < DEEP_M && !spot->wet) {
        travel->structure_m = 0;
        return TARN_UNHINDERED;
    }
    travel->structure_m += (float)length_m;
    double longest_m =
        above_m < -TARN_COVER_M ? land->rules.max_tunnel_m : land->rules.max_bridge_m;
    if (longest_m > 0 ? travel->structure_m <= longest_m : fabs(above_m) < DEEPEST_M)
        return TARN_UNHINDERED;
    return spot->wet ? TARN_BY_WATER : TARN_BY_DEPTH;
}

/* Narrows the range toward the ground, and returns the height in it that is nearest to that. */
static float settle(TarnTravel *travel, const TarnSpot *spot, float climb_m, float slack_m)
{
    float low = travel->low - climb_m;
    float high = travel->high + climb_m;
    float lowest = spot->wet ? spot->surface : spot->surface - slack_m;
    travel->low = CLAMP(lowest, low, high);
    travel->high = CLAMP(spot->surface + slack_m, low, high);
    travel->climb_m += climb_m;
    return CLAMP(spot->surface, low, high);
}

TarnStride tarn_stride(const TarnLand *land, TarnArc arc, double sample_m)
{
    int steps = (int)ceil(arc.length_m / sample_m - 1e-9);
    double step_m = arc.length_m / MAX(steps, 1);
    TarnPose end = tarn_pose_after((TarnPose){0}, arc.curvature, step_m);
    return (TarnStride){steps,
                        step_m,
                        arc.curvature,
                        end.x,
                        end.y,
                        cos(end.heading),
                        sin(end.heading),
                        land->search_grade * tarn_easing(arc.curvature) * step_m,
                        tarn_land_turn_rate(land, arc.curvature),
                        fabs(end.heading),
                        exp(-step_m / (5 * land->bend_m))};
}

TarnTravel tarn_travel_from(TarnPose pose, double z)
{
    return (TarnTravel){pose, cos(pose.heading), sin(pose.heading), (float)z, (float)z};
}

TarnHindrance tarn_travel(const TarnLand *land, TarnTravel *travel, const TarnStride *stride,
                          TarnSpot *spot)
{
    double step_m = stride->step_m;
    float climb_m = (float)stride->climb_m;
    for (int i = 0; i < stride->steps; i++) {
        tarn_travel_step(travel, stride);
        if (!tarn_land_holds(land, travel->pose.x, travel->pose.y))
            return TARN_BY_EDGE;
        *spot = tarn_land_spot(land, travel->pose.x, travel->pose.y);
        float before = (travel->low + travel->high) / 2;
        float z = settle(travel, spot, climb_m, (float)land->rules.slack_m);
        double rise_m = MIN(fabs((travel->low + travel->high) / 2 - before), climb_m);
        travel->cost += (float)(step_m * (tarn_land_rate(land, spot, z) + stride->turn_rate +
                                          tarn_land_grade_rate(land, rise_m / step_m)));
        travel->length_m += (float)step_m;
        /* One hairpin hard upon another costs more than two apart. */
        travel->winding = (float)(travel->winding * stride->fading + stride->turn);
        travel->cost += (float)(2 * land->bend_m * stride->turn * MAX(travel->winding - 2.6, 0));
        TarnHindrance hindrance = tarn_travel_pass(land, travel, spot, z, step_m);
        if (hindrance)
            return hindrance;
    }
    return TARN_UNHINDERED;
}

TarnHindrance tarn_travel_link(const TarnLand *land, TarnTravel *travel, const TarnArcLink *link,
                               double sample_m, TarnSpot *spot)
{
    TarnHindrance hindrance = TARN_UNHINDERED;
    for (int i = 0; i < 3 && !hindrance; i++) {
        TarnStride stride = tarn_stride(land, link->arcs[i], sample_m);
        hindrance = tarn_travel(land, travel, &stride, spot);
    }
    return hindrance;
}

double tarn_recovery_cost(const TarnLand *land, const TarnSpot *spot, double above_m)
{
    if (fabs(above_m) < 0.5)
        return 0;
    TarnSpot plain = {.slope = spot->slope, .share = 1};
    /* On a slope it can also steer for ground of its own height. */
    return fabs(above_m) / (land->search_grade + 0.25 * spot->slope) *
           (tarn_land_rate(land, &plain, 0.6 * above_m) - 1);
}
