/* What may stand where in a revised plan. */
#include "nodes/settlements/plan.h"

static const TarnFeature *area_at(const TarnShapes *areas, Xy place)
{
    for (guint i = areas->features->len; i-- > 0;)
        if (tarn_area_contains(areas, tarn_shapes_feature(areas, i), place.x, place.y))
            return tarn_shapes_feature(areas, i);
    return NULL;
}

const char *town_plan_district(const TownPlan *plan, Xy place)
{
    const TarnFeature *drawn = area_at(plan->districts, place);
    if (drawn && *drawn->id)
        return drawn->id;
    double density = town_land_at(&plan->land, LAND_DENSITY, place);
    if (density < TOWN_EDGE_DENSITY)
        return "country";
    if (plan->brief.preset == TOWN_HARBOUR && town_land_at(&plan->land, LAND_SHORE, place) < 50)
        return "waterfront";
    return density > 0.72 ? "centre" : density > 0.5 ? "inner" : "suburb";
}

bool town_plan_keeps_out(const TownPlan *plan, Xy place)
{
    return area_at(plan->keep_out, place) != NULL;
}

static TownRoom ground_room(const TownLand *land, const TownOblong *footprint)
{
    Xy corners[4];
    tarn_town_oblong_corners(footprint, corners);
    for (int i = 0; i < 4; i++)
        if (!town_land_holds(land, corners[i], 1))
            return ROOM_OUTSIDE;
    /* The terrain may be finer than the lattice, so low ground is looked at closely in any case. */
    double size_m = footprint->width_m + footprint->depth_m;
    if (town_land_at(land, LAND_SHORE, footprint->centre) > size_m &&
        town_ground_at(land, footprint->centre) > land->sea_level_m + size_m)
        return ROOM_FREE;
    int columns = (int)ceil(footprint->width_m / 4);
    int rows = (int)ceil(footprint->depth_m / 4);
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++) {
            double along = (double)column / columns;
            Xy place = xy_mix(xy_mix(corners[0], corners[1], along),
                              xy_mix(corners[3], corners[2], along), (double)row / rows);
            if (town_land_at(land, LAND_SHORE, place) < 4 ||
                town_ground_at(land, place) < land->sea_level_m)
                return ROOM_WET;
        }
    return ROOM_FREE;
}

TownRoom town_plan_room(const TownPlan *plan, const TownOblong *footprint)
{
    TarnBox box = town_oblong_box(footprint, 0);
    TOWN_EACH(walk, plan->obstacle_bins, box)
    {
        const TownObstacle *it = &g_array_index(plan->obstacles, TownObstacle, walk.item);
        if (tarn_box_touches(box, xy_box(it->ends[0], it->ends[1], it->radius_m)) &&
            town_oblong_segment_m(footprint, it->ends[0], it->ends[1]) < it->radius_m)
            return ROOM_BLOCKED;
    }
    return town_plan_keeps_out(plan, footprint->centre) ? ROOM_KEPT_OUT
                                                        : ground_room(&plan->land, footprint);
}

bool town_plan_pad(const TownPlan *plan, const TownOblong *footprint, double street_z,
                   double setback_m, double *level_m)
{
    Xy corners[4];
    tarn_town_oblong_corners(footprint, corners);
    double ground_m = 0;
    for (int i = 0; i < 4; i++)
        ground_m += town_ground_at(&plan->land, xy_mix(footprint->centre, corners[i], 0.6)) / 4;
    /* A flight of steps, and a sloping front garden, take up some of the difference. */
    double rise_m = ground_m - street_z;
    double most_m = 2.5 + 0.3 * setback_m;
    *level_m = MAX(street_z + CLAMP(0.7 * rise_m, -most_m, most_m), plan->land.sea_level_m + 0.3);
    return fabs(ground_m - *level_m) < 4 + 0.25 * footprint->depth_m;
}
