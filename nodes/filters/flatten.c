#include "nodes/node.h"

static const TarnGrid level_grid = {2, 2};

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(600, N_("From the centre to the edge of the level ground.")),
    {"blend_m", N_("Blend width"), N_("How far beyond that the ground returns to its own shape."),
     .along_ground = true, LENGTH(600)},
    {"level", N_("Level"),
     N_("What the height is measured from: the mean of the ground within the radius, or zero."),
     CHOICES({"ground", N_("The ground's mean")}, {"absolute", N_("Zero")})},
    {"height_m", N_("Height"), N_("How far above that the level ground lies."), .unit = "m",
     .range = {-1e5, 1e5}, .slider = {-500, 2000}},
    {"mode", N_("Earthworks"), N_("Whether it lowers high ground, raises low ground, or both."),
     CHOICES({"both", N_("Cut and fill")}, {"cut", N_("Cut only")}, {"fill", N_("Fill only")})},
    GRID_PARAM(257, N_("The size at which the ground's mean is measured, whatever size is built.")),
    {0},
};

static TarnPlane mean_ground(TarnExpansion *expansion)
{
    TarnGrid own = tarn_own_grid(expansion);
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"filters/flatten_level", .grid = level_grid,
                                              .inputs = {{tarn_expand_input(expansion, "in", own),
                                                          tarn_footprint_global()}},
                                              .args = TARN_ARGS(own), .cost = 1000});
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane level = g_str_equal(tarn_node_text(expansion->node, "level"), "ground")
                          ? mean_ground(expansion)
                          : tarn_expand_constant(expansion, 0, level_grid);
    TarnStageSpec spec = {"filters/flatten", .grid = expansion->grid,
                          .inputs = {{tarn_expand_input(expansion, "in", expansion->grid)},
                                     {level, tarn_footprint_all_of(level_grid)}},
                          .outputs = 2, .cost = 2};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_flatten_type = {
    "flatten",
    .label = N_("Flatten"),
    .family = N_("Filters"),
    .keywords = "level pad clearing site platform",
    .help = N_("Levels a round site and blends it into the ground around."),
    .role = TARN_ROLE_FILTER,
    .outputs =
        PORTS(HEIGHT_OUTPUT, {"area", N_("Area"), N_("1 on the site, fading across the blend."),
                              .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
};
