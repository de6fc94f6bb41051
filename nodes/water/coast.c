#include "nodes/water/standing.h"

static const TarnParam params[] = {
    {"beach_m", N_("Beach width"), N_("The width of the sand in a sheltered bay."),
     .along_ground = true, .unit = "m", .initial = 110, .range = {0, 1e4}, .slider = {0, 400},
     .group = N_("Beaches")},
    {"beach_height_m", N_("Beach height"), N_("How far the top of a beach lies above the sea."),
     .unit = "m", .initial = 4, .range = {0.01, 100}, .slider = {0.5, 15}, .group = N_("Beaches")},
    {"retreat_m", N_("Cliff retreat"),
     N_("How far waves have cut into the headlands. More gives higher cliffs."),
     .along_ground = true, .unit = "m", .initial = 110, .range = {0, 1e4}, .slider = {0, 500},
     .group = N_("Cliffs")},
    {"cliff_deg", N_("Cliff angle"), N_("How steep the cliffs are."), .unit = "°", .initial = 68,
     .range = {10, 88}, .group = N_("Cliffs")},
    {"shelf_m", N_("Shelf width"), N_("How far the shallows reach out to sea."),
     .along_ground = true, .unit = "m", .initial = 400, .range = {1, 1e5}, .slider = {10, 3000},
     .logarithmic = true, .group = N_("Shelf")},
    {"shelf_depth_m", N_("Shelf depth"), N_("The depth of the sea at the shelf's outer edge."),
     .unit = "m", .initial = 16, .range = {0.01, 1000}, .slider = {1, 100}, .group = N_("Shelf")},
    {"feature_m", N_("Bay size"), N_("The size of the bays and headlands that are told apart."),
     .along_ground = true, .unit = "m", .initial = 800, .range = {1, 1e5}, .slider = {50, 5000},
     .logarithmic = true},
    SEED_PARAM,
    GRID_PARAM(513, N_("The samples on which the shore is traced.")),
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double feature_m = tarn_expand_param(expansion, "feature_m");
    TarnGrid grid = tarn_own_grid(expansion);
    TarnPlane land =
        tarn_expand_blur(expansion, tarn_expand_input(expansion, "in", grid), feature_m / 30, grid);
    TarnPlane inland = tarn_distance_to_shore(
        expansion, tarn_expand_scaled(expansion, land, 1, -expansion->world->sea_level_m));
    TarnStageSpec spec = {
        "water/coast", .grid = expansion->grid,
        .inputs = {{tarn_expand_input(expansion, "in", expansion->grid)},
                   {tarn_expand_resample(expansion, inland, expansion->grid, TARN_RESAMPLE_SMOOTH)},
                   {tarn_expand_blur(expansion, inland, feature_m / 10, expansion->grid)},
                   {tarn_expand_blur(expansion, inland, feature_m / 3, expansion->grid)}},
        .outputs = 4, .cost = 12};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_coast_type = {
    "coast",
    .label = N_("Coast"),
    .family = N_("Water"),
    .keywords = "beach cliff shelf shore sea island waves",
    .help = N_("Waves cut cliffs into headlands, fill bays with beaches and level a shelf "
               "offshore. It needs ground below the world's sea level."),
    .role = TARN_ROLE_FILTER,
    .outputs =
        PORTS(HEIGHT_OUTPUT,
              {"beach", N_("Beach"), N_("1 on sand, above the water and just below it."),
               .meaning = TARN_MEANS_MASK},
              {"cliff", N_("Cliff"), N_("1 on the faces that the waves have cut."),
               .meaning = TARN_MEANS_MASK},
              {"distance", N_("Distance"), N_("About how far inland a place is. Negative at sea."),
               .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
