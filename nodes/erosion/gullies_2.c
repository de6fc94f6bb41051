/* Each octave scatters sites, joins each to its lowest neighbour on the ground that the octaves
 * before it left, and cuts a V along those lines (after Gaillard et al. 2019). So small gullies run
 * down the walls of large ones, and all of it is local. */
#include "nodes/erosion/extremes.h"
#include "nodes/erosion/gullies.h"

enum { MOST_OCTAVES = 10, GATHERINGS = 4 };

static const double cells_per_feature = 1.6, depth_per_cell = 0.42;

typedef struct {
    TarnGrid lattice;
    uint32_t seed;
    float depth_m;
} Octave;

typedef struct {
    Octave octaves[MOST_OCTAVES];
    TarnPlane gullies[MOST_OCTAVES];
    TarnPlane smoothing; /* the input, on a grid just fine enough to blur */
} Network;

typedef struct {
    int32_t at_sites; /* whether samples stand for their sites, which this seed scatters */
    uint32_t seed;
} Places;

static TarnStageInput around(TarnPlane plane, int radius)
{
    return (TarnStageInput){plane, tarn_footprint_local(radius, radius)};
}

static TarnPlane worn_ground(TarnExpansion *expansion, const Network *network, TarnGrid grid,
                             Places places)
{
    double sigma_m = tarn_expand_param(expansion, "feature_m") / 3;
    TarnPlane smoothed = tarn_expand_blur(expansion, network->smoothing, sigma_m, grid);
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/gully_ground", .grid = grid,
                                    .inputs = {around(tarn_expand_input(expansion, "in", grid), 1),
                                               around(smoothed, 1)},
                                    .args = TARN_ARGS(places), .cost = 4});
}

/* Returns the height, and adds to *creases. */
static TarnPlane cut(TarnExpansion *expansion, const Network *network, int index, double fade,
                     Places places, TarnPlane height, TarnPlane *creases)
{
    struct {
        Octave octave;
        Places places;
        float crease;
    } args = {network->octaves[index], places, (float)(1.3 * fade * pow(0.75, index))};
    args.octave.depth_m *= (float)fade;
    TarnPlane result = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"erosion/gully_cut", .grid = tarn_plane_grid(expansion, height),
                         .inputs = {{height}, {*creases}, around(network->gullies[index], 3)},
                         .outputs = 2, .args = TARN_ARGS(args), .cost = 16, .generic = true});
    *creases = tarn_plane_sibling(result, 1);
    return result;
}

/* An octave's gullies depend on its lattice alone, and never on the size asked for. */
static TarnPlane find_gullies(TarnExpansion *expansion, const Network *network, int index)
{
    TarnGrid grid = network->octaves[index].lattice;
    Places sites = {true, network->octaves[index].seed};
    TarnPlane height = worn_ground(expansion, network, grid, sites);
    TarnPlane count = tarn_expand_constant(expansion, 1, grid);
    for (int coarser = 0; coarser < index; coarser++)
        height = cut(expansion, network, coarser, 1, sites, height, &(TarnPlane){count.stage});
    TarnPlane way =
        tarn_expand_stage(expansion, &(TarnStageSpec){"erosion/gully_descend", .grid = grid,
                                                      .inputs = {around(height, 1)}, .outputs = 2,
                                                      .args = TARN_ARGS(sites.seed), .cost = 8});
    for (int i = 0; i < GATHERINGS; i++)
        count = tarn_expand_stage(expansion,
                                  &(TarnStageSpec){"erosion/gully_gather", .grid = grid,
                                                   .inputs = {around(way, 1), around(count, 1)},
                                                   .cost = 4, .generic = true});
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"erosion/gully_pack", .grid = grid,
                         .inputs = {{way}, around(tarn_plane_sibling(way, 1), 1), around(count, 1)},
                         .cost = 2, .generic = true});
}

static TarnGrid lattice_of(const TarnWorld *world, double cell_m)
{
    int sides[2];
    for (int axis = 0; axis < 2; axis++)
        sides[axis] = (int)CLAMP(round(world->size_m[axis] / cell_m) + 1, 3, TARN_MAX_SAMPLES);
    return (TarnGrid){sides[0], sides[1]};
}

static void expand(TarnExpansion *expansion)
{
    const TarnWorld *world = expansion->world;
    TarnGrid grid = expansion->grid;
    double step_m = MAX(tarn_world_step_m(world, grid, 0), tarn_world_step_m(world, grid, 1));
    double cell_m = tarn_expand_param(expansion, "feature_m") / cells_per_feature;
    double depth_m = depth_per_cell * tarn_expand_param(expansion, "strength") *
                     MIN(cell_m, MAX(world->size_m[0], world->size_m[1]) / 2);
    if (cell_m <= 1.25 * step_m) {
        tarn_expand_output(expansion, "out", tarn_expand_input(expansion, "in", grid));
        return;
    }
    Network network = {.smoothing =
                           tarn_expand_input(expansion, "in", lattice_of(world, cell_m / 2))};
    TarnPlane height = worn_ground(expansion, &network, grid, (Places){0});
    TarnPlane creases = tarn_expand_constant(expansion, 0, grid);
    for (int i = 0; i < tarn_expand_param(expansion, "octaves") && cell_m > 1.25 * step_m; i++) {
        uint32_t seed =
            (uint32_t)tarn_expand_param(expansion, "seed") * 7919 + (uint32_t)i * 104729;
        network.octaves[i] = (Octave){lattice_of(world, cell_m), seed, (float)depth_m};
        network.gullies[i] = find_gullies(expansion, &network, i);
        double fade = MIN(cell_m / step_m / 1.25 - 1, 1);
        height = cut(expansion, &network, i, fade, (Places){0}, height, &creases);
        cell_m /= 2;
        depth_m *= 0.82 * tarn_expand_param(expansion, "roughness");
    }
    TarnPlane lowest = tarn_expand_resample(
        expansion, tarn_extremes(expansion, network.smoothing, 4), grid, TARN_RESAMPLE_SMOOTH);
    TarnStageSpec end = {"erosion/gully_end", .grid = grid,
                         .inputs = {{height}, {tarn_expand_input(expansion, "in", grid)}, {lowest}},
                         .generic = true};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &end));
    tarn_expand_output(expansion, "creases", tarn_expand_clamp(expansion, creases, 0, 1));
}

const TarnNodeType tarn_gullies_2_type = {"gullies", 2, GULLIES_DESCRIPTION, .expand = expand};
