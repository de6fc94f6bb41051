#include "nodes/outlines/outline.h"

static const TarnParam params[] = {
    {"profile", N_("Profile"),
     N_("The cross-section, from outside on the left to inside on the right, with the outline in "
        "the middle. Its left end is the ground as it was."),
     TARN_PARAM_CURVE, .initial_json = "[[0, 0], [0.12, 0.02], [0.88, 0.98], [1, 1]]"},
    {"height_m", N_("Height"), N_("What the curve's full height stands for. Below 0 it digs."),
     .unit = "m", .initial = 40, .range = {-1e5, 1e5}, .slider = {-100, 100}},
    {"outside_m", N_("Outside"), N_("How far from the outline the curve's left half reaches."),
     .along_ground = true, .unit = "m", .initial = 60, .range = {0, 1e5}, .slider = {0, 300}},
    {"inside_m", N_("Inside"), N_("How far its right half reaches. Further in, its end holds."),
     .along_ground = true, .unit = "m", .initial = 60, .range = {0, 1e5}, .slider = {0, 300}},
    OUTLINE_WIDTH_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"bunker", N_("Bunker with a 15 cm lip"),
     JSON({"profile": [[0, 0.6], [0.15, 0.61], [0.5, 0.75], [0.58, 0.5], [0.85, 0.05], [1, 0]],
           "height_m": 1, "outside_m": 3, "inside_m": 3})},
    {"pond", N_("Pond"),
     JSON({"profile": [[0, 1], [0.15, 0.98], [0.5, 0.72], [0.85, 0.08], [1, 0]], "height_m": 4,
           "outside_m": 10, "inside_m": 15})},
    {"bank", N_("Bank along the outline"),
     JSON({"profile": [[0, 0], [0.1, 0.04], [0.42, 1], [0.58, 1], [0.9, 0.04], [1, 0]], "height_m": 3,
           "outside_m": 8, "inside_m": 8})},
    {"moat", N_("Moat and rampart"),
     JSON({"profile": [[0, 0.5], [0.1, 0.48], [0.28, 0], [0.5, 0.6], [0.66, 1], [0.9, 0.62], [1, 0.6]],
           "height_m": 14, "outside_m": 30, "inside_m": 30})},
    {0},
};
/* clang-format on */

static void expand(TarnExpansion *expansion)
{
    double reach_m =
        MAX(tarn_expand_param(expansion, "outside_m"), tarn_expand_param(expansion, "inside_m"));
    TarnStageSpec spec = {"outlines/edge_profile", .grid = expansion->grid,
                          .inputs = {{tarn_expand_input(expansion, "in", expansion->grid)},
                                     {tarn_expand_outline_distance(expansion, reach_m + 0.01)}},
                          .outputs = 2, .cost = 3};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_edge_profile_type = {
    "edge_profile",
    .label = N_("Edge profile"),
    .family = N_("Outlines"),
    .keywords = "bevel lip bunker bank kerb moat ditch extrude emboss cross-section",
    .help =
        N_("Raises and lowers the ground by a curve across an outline: a bank, a ditch, a bunker's "
           "lip."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(SHAPES_INPUT(N_("The areas, paths or points whose outline it follows."))),
    .outputs = PORTS(HEIGHT_OUTPUT,
                     {"across", N_("Across"),
                      N_("The place on the curve: 0 outside, 0.5 on the outline and 1 inside."),
                      .meaning = TARN_MEANS_MASK}),
    .params = params,
    .presets = presets,
    .expand = expand,
};
