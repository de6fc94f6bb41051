#include "nodes/node.h"

static const TarnParam params[] = {
    {"center", N_("Viewpoint"),
     N_("Where the watcher stands. Outside the world, at the nearest place in it."),
     TARN_PARAM_POSITION, .unit = "m", .initial_json = "[4096, 4096]"},
    RADIUS_PARAM(12000, N_("How far the watcher can see.")),
    {"eye_m", N_("Eye height"), N_("How far above the ground the watcher is."), .unit = "m",
     .initial = 30, .range = {0, 1e5}, .slider = {0, 500}},
    {"target_m", N_("Target height"),
     N_("A place counts if something this tall on it would be seen."), .unit = "m", .initial = 2,
     .range = {0, 1e5}, .slider = {0, 100}},
    {"softness_m", N_("Softness"), N_("Over what height a target fades from hidden to seen."),
     .unit = "m", .initial = 4, .range = {0, 1e5}, .slider = {0, 100}},
    INVERT_PARAM,
    GRID_PARAM(513, N_("The size at which lines of sight are traced, whatever size is built.")),
    {0},
};

static void expand(TarnExpansion *expansion)
{
    TarnGrid own = tarn_own_grid(expansion);
    TarnPlane clearance = tarn_expand_stage(
        expansion, &(TarnStageSpec){"masks/sight_lines", .grid = own,
                                    .inputs = {{tarn_expand_input(expansion, "terrain", own),
                                                tarn_footprint_global()}},
                                    .cost = (float)tarn_grid_longer(own) / 2});
    TarnStageSpec spec = {"masks/visibility", .grid = expansion->grid,
                          .inputs = {{tarn_expand_resample(expansion, clearance, expansion->grid,
                                                           TARN_RESAMPLE_LINEAR)}}};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_visibility_type = {
    "visibility",
    .label = N_("Visibility"),
    .family = N_("Masks"),
    .keywords = "viewshed line of sight lookout hidden",
    .help = N_("Selects the ground that can be seen from one place."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(MASK_OUTPUT),
    .params = params,
    .expand = expand,
};
