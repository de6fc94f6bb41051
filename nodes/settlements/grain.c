/* The directions that streets follow: a blend of tensor fields (Chen et al. 2008). */
#include "nodes/settlements/steps.h"

/* A direction with its angle doubled and quadrupled. Sums of these blend as street grids do. */
typedef struct {
    Xy two, four;
} Grain;

static Grain grain_of(Xy direction)
{
    Xy two = xy_times(direction, direction);
    return (Grain){two, xy_times(two, two)};
}

static Grain plus(Grain a, Grain b, double weight)
{
    return (Grain){xy_step(a.two, b.two, weight), xy_step(a.four, b.four, weight)};
}

static Grain mixed(Grain a, Grain b, double t)
{
    return (Grain){xy_mix(a.two, b.two, t), xy_mix(a.four, b.four, t)};
}

static Grain normalised(Grain grain)
{
    return (Grain){xy_unit(grain.two), xy_unit(grain.four)};
}

static Grain read_grain(float *const layers[4], int cell)
{
    return (Grain){{layers[0][cell], layers[1][cell]}, {layers[2][cell], layers[3][cell]}};
}

static void write_grain(float *const layers[4], int cell, Grain grain)
{
    layers[0][cell] = (float)grain.two.x;
    layers[1][cell] = (float)grain.two.y;
    layers[2][cell] = (float)grain.four.x;
    layers[3][cell] = (float)grain.four.y;
}

typedef struct {
    const TownPlan *plan;
    TownPattern pattern;
    Xy middle, axis;
    float *mains[4]; /* the grain of the main streets, spread over the land */
    float *hills;    /* the heights, without their small bumps */
} Loom;

static void spread_mains(Loom *loom)
{
    const TownLand *land = &loom->plan->land;
    const TownNetwork *network = &loom->plan->network;
    for (int edge = 0; edge < town_edge_count(network); edge++) {
        int cell = town_land_cell(land, town_edge_middle(network, edge));
        if (town_edge(network, edge)->rank == RANK_MAIN && !town_edge(network, edge)->gone)
            write_grain(loom->mains, cell,
                        plus(read_grain(loom->mains, cell),
                             grain_of(town_edge_direction(network, edge)), 1));
    }
    for (int i = 0; i < 4; i++)
        town_layer_blur(land, loom->mains[i], 55);
}

/* Between the main streets, roughly the way to the centre takes over. */
static Grain beside_mains(const Loom *loom, Xy place)
{
    Grain faint = grain_of(xy_turn(xy_toward(loom->plan->brief.centre, place),
                                   0.6 * town_noise(loom->plan->brief.seed + 8, place, 330)));
    return normalised(
        plus(read_grain(loom->mains, town_land_cell(&loom->plan->land, place)), faint, 0.006));
}

static Grain organic(const Loom *loom, Xy place)
{
    uint32_t seed = loom->plan->brief.seed;
    double angle = 0.3 * town_noise(seed + 2, place, 150) + 0.14 * town_noise(seed + 3, place, 55);
    Grain turn = grain_of(xy_turn((Xy){1, 0}, angle));
    Grain grain = beside_mains(loom, place);
    return (Grain){xy_times(grain.two, turn.two), xy_times(grain.four, turn.four)};
}

/* An old core, and round it quarters that were each laid out at once, or not at all. */
static Grain quarters(const Loom *loom, Xy place, double *order)
{
    static const double quarter_m = 480;
    const TownBrief *brief = &loom->plan->brief;
    Xy hearts[2] = {place, place};
    double away_m[] = {INFINITY, INFINITY};
    for (int i = 0; i < 4; i++) {
        Xy cell = {floor(place.x / quarter_m) + (i & 1), floor(place.y / quarter_m) + (i >> 1)};
        uint32_t name = town_hash_place(brief->seed, cell, 1);
        Xy jitter = {town_chance(name, 0) - 0.5, town_chance(name, 1) - 0.5};
        Xy heart = xy_scale(xy_step(cell, jitter, 0.6), quarter_m);
        double distance_m = xy_distance(heart, place);
        int rank = distance_m < away_m[0] ? 0 : 1;
        if (distance_m < away_m[1]) {
            hearts[1] = hearts[0];
            away_m[1] = away_m[0];
            hearts[rank] = heart;
            away_m[rank] = distance_m;
        }
    }
    Grain wild = organic(loom, place);
    Grain grains[2];
    double planned[2];
    for (int i = 0; i < 2; i++) {
        planned[i] = town_chance(town_hash_place(brief->seed, hearts[i], 1), 2) < 0.75;
        grains[i] = mixed(wild, beside_mains(loom, hearts[i]), planned[i]);
    }
    double second = 0.5 * town_ramp(50, 0, away_m[1] - away_m[0]);
    double young = town_ramp(0.2, 0.3, xy_distance(place, loom->middle) / brief->radius_m);
    *order = young * town_mix(planned[0], planned[1], second);
    return mixed(wild, mixed(grains[0], grains[1], second), young);
}

static Grain grain_at(const Loom *loom, Xy place, double *order)
{
    const TownLand *land = &loom->plan->land;
    *order = town_is_planned(loom->pattern);
    Grain grain = loom->pattern == PATTERN_GRID ? grain_of(loom->axis)
                  : loom->pattern == PATTERN_RADIAL
                      ? grain_of(xy_left(xy_toward(loom->middle, place)))
                  : loom->pattern == PATTERN_QUARTERS ? quarters(loom, place, order)
                                                      : organic(loom, place);
    /* Every pattern gives way to the shore and to slopes, a planned one only when it must. */
    double shore_m = fabs(town_land_at(land, LAND_SHORE, place));
    if (shore_m < 160) {
        Xy inland = town_layer_gradient(land, land->layers[LAND_SHORE], place);
        grain = plus(grain, grain_of(xy_left(xy_unit(inland))),
                     town_mix(2.5, 0.6, *order) * pow(1 - shore_m / 160, 2));
    }
    Xy uphill = town_layer_gradient(land, loom->hills, place);
    double steepness = xy_length(uphill) / loom->plan->brief.max_grade;
    double weight = loom->pattern == PATTERN_CONTOUR
                        ? 25 * steepness * steepness
                        : 4 * town_ramp(town_mix(0.3, 0.8, *order), 1.8,
                                        loom->plan->broad ? town_heeded(steepness) : steepness);
    return normalised(plus(grain, grain_of(xy_left(xy_unit(uphill))), weight));
}

void town_set_grain(TownPlan *plan, TownPattern pattern, Xy middle, double grid_deg,
                    const float *weights)
{
    TownLand *land = &plan->land;

    Loom loom = {plan, pattern, middle, xy_bearing(grid_deg),
                 .hills = town_layer_copy(land, town_plan_heights(plan))};
    town_layer_blur(land, loom.hills, 20);
    float *layers[4];
    for (int i = 0; i < 4; i++) {
        loom.mains[i] = town_layer_new(land);
        layers[i] = town_land_change(land, (TownLayer)(LAND_TWO_X + i));
    }
    spread_mains(&loom);
    float *orders = town_land_change(land, LAND_ORDER);
    for (int cell = 0; cell < town_land_count(land); cell++) {
        double weight = weights ? weights[cell] : 1;
        if (weight < 0.01)
            continue;
        double order = 0;
        Grain grain = grain_at(&loom, town_land_place(land, cell), &order);
        write_grain(layers, cell, mixed(read_grain(layers, cell), grain, weight));
        orders[cell] = (float)town_mix(orders[cell], order, weight);
    }
    for (int i = 0; i < 4; i++)
        g_free(loom.mains[i]);
    g_free(loom.hills);
}
