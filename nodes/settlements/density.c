/* How thickly the land is built on, and so how large its blocks are. */
#include "nodes/settlements/steps.h"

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

void town_set_density(TownPlan *plan, const TownRoutes *routes)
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
