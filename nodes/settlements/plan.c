/* Grows a settlement's streets, and answers what may stand where. */
#include "nodes/settlements/plan.h"

#include <string.h>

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

static GArray *points_on_mains(const TownNetwork *network)
{
    GArray *points = town_line_new();
    for (int edge = 0; edge < town_edge_count(network); edge++)
        if (town_edge(network, edge)->rank == RANK_MAIN)
            town_line_add(points, town_edge_middle(network, edge));
    return points;
}

/* How out of the way each cell is, in radii: houses go up in this order. */
static float *find_remoteness(const TownPlan *plan, const TownRoutes *routes)
{
    const TownLand *land = &plan->land;
    const TownBrief *brief = &plan->brief;
    g_autoptr(GArray) mains = points_on_mains(&plan->network);
    float *remoteness = town_layer_new(land);
    town_layer_distances(land, mains, remoteness);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        Xy place = town_land_place(land, cell);
        double direct = xy_distance(place, brief->centre) / brief->radius_m;
        double travel = MIN(routes->cost[cell] / brief->radius_m, 3 * direct + 0.1);
        double aside = MIN(remoteness[cell] / brief->radius_m, 0.4);
        double value = (0.75 * direct + 0.25 * travel + 2 * plan->character.ribbon * aside) *
                       (1 + 0.2 * town_noise(brief->seed + 4, place, 0.3 * brief->radius_m));
        if (brief->preset == TOWN_HARBOUR)
            value = 0.7 * value +
                    0.6 * MIN(fabs(land->layers[LAND_SHORE][cell]) / brief->radius_m, direct);
        remoteness[cell] = (float)value;
    }
    town_layer_blur(land, remoteness, 16);
    return remoteness;
}

/* The remoteness within which the preset's share of the usable land lies. It comes in steps, so
 * that a small change to the land leaves it as it was. */
static double find_extent(const TownPlan *plan, const TownRoutes *routes, const float *remoteness)
{
    enum { STEPS = 200, STEPS_PER_RADIUS = 40 };
    int counts[STEPS] = {0};
    int usable = 0;
    for (int cell = 0; cell < town_land_count(&plan->land); cell++)
        if (isfinite(routes->cost[cell]) && plan->land.layers[LAND_SHORE][cell] > 0) {
            counts[CLAMP((int)(remoteness[cell] * STEPS_PER_RADIUS), 0, STEPS - 1)]++;
            usable++;
        }
    int step = 0;
    for (int within = 0; step < STEPS && within < plan->character.share * usable; step++)
        within += counts[step];
    return MAX(step, 1) / (double)STEPS_PER_RADIUS;
}

static void set_density(TownPlan *plan, const TownRoutes *routes)
{
    TownLand *land = &plan->land;
    const TownBrief *brief = &plan->brief;
    g_autofree float *remoteness = find_remoteness(plan, routes);
    double extent = find_extent(plan, routes, remoteness);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        Xy place = town_land_place(land, cell);
        double inward = 1 - remoteness[cell] / extent;
        inward = MIN(inward, 3 * (0.95 - xy_distance(place, brief->centre) / brief->radius_m));
        double density =
            inward > 0 ? town_mix(TOWN_EDGE_DENSITY, plan->character.peak, MIN(1.25 * inward, 1))
                       : TOWN_EDGE_DENSITY * MAX(1 + 3 * inward, 0);
        land->layers[LAND_DENSITY][cell] = (float)density;
        land->layers[LAND_BLOCK][cell] =
            (float)(plan->character.block_m * brief->block_size *
                    town_mix(1.15, 0.82, town_ramp(0.3, 0.85, density)));
    }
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
    g_autoptr(TownRoutes) routes = town_routes_for_mains(plan, plan->square.centre, NULL);
    town_lay_mains(plan, routes, loose_ends);
    set_density(plan, routes);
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
    town_oblong_corners(footprint, corners);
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
    town_oblong_corners(footprint, corners);
    double ground_m = 0;
    for (int i = 0; i < 4; i++)
        ground_m += town_ground_at(&plan->land, xy_mix(footprint->centre, corners[i], 0.6)) / 4;
    /* A flight of steps, and a sloping front garden, take up some of the difference. */
    double rise_m = ground_m - street_z;
    double most_m = 2.5 + 0.3 * setback_m;
    *level_m = MAX(street_z + CLAMP(0.7 * rise_m, -most_m, most_m), plan->land.sea_level_m + 0.3);
    return fabs(ground_m - *level_m) < 4 + 0.25 * footprint->depth_m;
}
