/* Grows a settlement's streets, step by step. */
#include "nodes/settlements/steps.h"

#include <string.h>

/* The pattern, spokes, peak, share, ribbon, block_m, square_m and breadth. */
static const TownCharacter characters[] = {
    [TOWN_VILLAGE] = {PATTERN_ORGANIC, 4, 0.5, 0.3, 0.9, 78, 44, 0.75},
    [TOWN_TOWN] = {PATTERN_ORGANIC, 5, 0.9, 0.48, 0.35, 56, 62, 0.9},
    [TOWN_CITY] = {PATTERN_QUARTERS, 7, 1, 0.54, 0.2, 62, 90, 1.15},
    [TOWN_HILL_TOWN] = {PATTERN_CONTOUR, 4, 1, 0.36, 0.1, 40, 44, 0.7},
    [TOWN_HARBOUR] = {PATTERN_ORGANIC, 6, 0.9, 0.5, 0.25, 52, 52, 0.9},
};

static bool check_centre(const TownPlan *plan, GError **error)
{
    static const double cliff_deg = 42;
    const TownLand *land = &plan->land;
    Xy centre = plan->brief.centre;
    double depth_m = land->sea_level_m - town_ground_at(land, centre);
    if (depth_m > 0)
        return tarn_fail(error,
                         _("The centre at [%.0f, %.0f] lies in the sea, under %.1f m of water. "
                           "Move it onto dry land, or lower the world's sea level."),
                         centre.x, centre.y, depth_m);
    if (town_land_at(land, LAND_SHORE, centre) < -MIN(plan->brief.max_bridge_m / 2, 25))
        return tarn_fail(error,
                         _("The centre at [%.0f, %.0f] lies in water. Move it onto dry land."),
                         centre.x, centre.y);
    double slope_deg = atan(town_land_slope(land, centre)) * 180 / G_PI;
    if (slope_deg > cliff_deg)
        return tarn_fail(error,
                         _("The centre at [%.0f, %.0f] lies on a cliff: a slope of %.0f° is too "
                           "steep to build on. Move it to gentler ground."),
                         centre.x, centre.y, slope_deg);
    return true;
}

double town_excess_rise_m(const TownPlan *plan, Xy from, Xy to)
{
    const float *heights = town_plan_heights(plan);
    double rise_m =
        town_layer_at(&plan->land, heights, to) - town_layer_at(&plan->land, heights, from);
    return fmax(fabs(rise_m) - plan->brief.max_grade * xy_distance(from, to), 0);
}

static void survey_broadly(TownLand *land)
{
    float *broad = land->layers[LAND_BROAD];
    memcpy(broad, land->layers[LAND_HEIGHT], (size_t)town_land_count(land) * sizeof(float));
    town_layer_blur(land, broad, 70);
}

/* Grows the lesser streets anew round each place that is too steep for them. */
static void mend_lanes(TownPlan *plan)
{
    const TownLand *land = &plan->land;
    g_autoptr(GArray) steep = town_line_new();
    for (int cell = 0; cell < town_land_count(land); cell++)
        if (town_land_slope(land, town_land_place(land, cell)) > 1.1 * plan->brief.max_grade)
            town_line_add(steep, town_land_place(land, cell));
    if (!steep->len)
        return;
    g_autofree float *weights = town_layer_new(land);
    town_layer_distances(land, steep, weights);
    for (int cell = 0; cell < town_land_count(land); cell++)
        weights[cell] = (float)town_ramp(60, 10, weights[cell]);
    town_set_grain(plan, plan->character.pattern, plan->square.centre, plan->brief.grid_deg,
                   weights);
    town_regrow_lanes(plan, weights);
}

static void lay_lanes(TownPlan *plan)
{
    plan->broad = plan->brief.steady;
    town_set_grain(plan, plan->character.pattern, plan->square.centre, plan->brief.grid_deg, NULL);
    town_grow_lanes(plan, NULL);
    plan->broad = false;
    town_connect(plan, true);
    town_prune_stubs(plan);
    if (plan->brief.steady)
        mend_lanes(plan);
}

TownPlan *town_plan_grow(const TownBrief *brief, const TarnWorld *world, TarnGround *ground,
                         const TownSurroundings *surroundings, const TarnShapes *roads,
                         GError **error)
{
    Xy centre = brief->centre;
    if (centre.x < 0 || centre.y < 0 || centre.x > world->size_m[0] ||
        centre.y > world->size_m[1]) {
        tarn_ground_free(ground);
        tarn_fail(error,
                  _("The centre at [%.0f, %.0f] lies outside the world, which is %.0f × %.0f m."),
                  centre.x, centre.y, world->size_m[0], world->size_m[1]);
        return NULL;
    }
    g_autoptr(TownPlan) plan = g_new0(TownPlan, 1);
    plan->brief = *brief;
    plan->character = characters[brief->preset];
    if (brief->pattern != PATTERN_USUAL)
        plan->character.pattern = brief->pattern;
    town_land_init(&plan->land, world, ground,
                   xy_box(centre, centre, brief->radius_m + town_hinterland_m(brief)),
                   brief->radius_m > 2500 ? 12 : 8, surroundings);
    town_network_init(&plan->network, plan->land.bounds);
    if (!check_centre(plan, error))
        return NULL;

    if (brief->steady)
        survey_broadly(&plan->land);
    g_autoptr(GArray) loose_ends = town_line_new();
    town_lay_roads(plan, roads, loose_ends);
    town_lay_square(plan);
    g_autoptr(TownRoutes) routes =
        town_routes_new(plan, plan->square.centre, NULL, plan->brief.steady);
    town_lay_mains(plan, routes, loose_ends);
    town_set_density(plan, routes);
    if (brief->preset == TOWN_HARBOUR)
        town_lay_harbour(plan);
    lay_lanes(plan);
    for (int edge = 0; edge < town_edge_count(&plan->network); edge++)
        if (!town_edge(&plan->network, edge)->gone)
            return g_steal_pointer(&plan);
    tarn_fail(error,
              _("No street can leave the centre at [%.0f, %.0f]: the land round it is too steep, "
                "too wet or too small. Move it, or allow a steeper grade."),
              centre.x, centre.y);
    return NULL;
}

void town_plan_free(TownPlan *plan)
{
    town_land_clear(&plan->land);
    town_network_clear(&plan->network);
    g_clear_pointer(&plan->districts, tarn_shapes_free);
    g_clear_pointer(&plan->keep_out, tarn_shapes_free);
    g_clear_pointer(&plan->obstacles, g_array_unref);
    g_clear_pointer(&plan->obstacle_bins, town_bins_free);
    g_free(plan);
}

size_t town_plan_bytes(const TownPlan *plan)
{
    return (size_t)town_land_count(&plan->land) * LAND_LAYERS * sizeof(float) +
           plan->land.ground->bytes +
           plan->network.edges->len *
               (sizeof(TownEdge) + sizeof(TownVertex) + sizeof(TownObstacle));
}
