#include "nodes/filters/reach.h"

static const TarnParam params[] = {
    {"by", N_("By"),
     N_("Noise pushes every way. A field pushes along the direction, by its value from -1 to 1."),
     CHOICES({"noise", N_("Noise")}, {"field", N_("Field")})},
    {"distance_m", N_("Distance"), N_("The farthest that anything moves."), .along_ground = true,
     .unit = "m", .initial = 200, .range = {0, 2e4}, .slider = {0, 1500}},
    {"feature_m", N_("Feature size"), N_("The size of the largest swirls."), .along_ground = true,
     LENGTH(1000), .shown_if = "by=noise"},
    {"octaves", N_("Octaves"), N_("More of them fray the outlines."), TARN_PARAM_INTEGER,
     .initial = 4, .range = {1, 12}, .shown_if = "by=noise"},
    {"angle_deg", N_("Direction"), N_("Which way the field pushes, clockwise from north."),
     .unit = "°", .initial = 90, .range = {-360, 360}, .slider = {0, 360}, .shown_if = "by=field"},
    SEED_PARAM,
    {0},
};

static TarnPlane with_detail(TarnExpansion *expansion, TarnPlane moved, TarnPlane level)
{
    TarnGrid grid = expansion->grid;
    TarnGrid coarse = tarn_plane_grid(expansion, level);
    int32_t reach = 3 * MAX(grid.width / coarse.width + 1, grid.height / coarse.height + 1);
    TarnStageSpec spec = {
        "filters/warp_detail",
        .grid = grid,
        .inputs = {{moved, tarn_footprint_within(expansion, grid, 0, reach)},
                   {tarn_expand_input(expansion, "in", grid)},
                   {tarn_expand_resample(expansion, level, grid, TARN_RESAMPLE_SMOOTH)}},
        .args = TARN_ARGS(reach),
        .cost = 3,
        .generic = true};
    return tarn_expand_stage(expansion, &spec);
}

static void expand(TarnExpansion *expansion)
{
    double reach_m = tarn_expand_param(expansion, "distance_m");
    TarnGrid grid = tarn_grid_for_moving(expansion, reach_m);
    TarnStageSpec spec = {"filters/warp", .grid = grid,
                          .inputs = {{tarn_expand_input(expansion, "in", grid),
                                      tarn_footprint_within(expansion, grid, reach_m, 3)},
                                     {tarn_expand_input(expansion, "field", grid)}},
                          .cost = 14};
    TarnPlane moved = tarn_expand_resample(expansion, tarn_expand_stage(expansion, &spec),
                                           expansion->grid, TARN_RESAMPLE_SMOOTH);
    if (!tarn_grid_equal(grid, expansion->grid))
        moved = with_detail(expansion, moved, spec.inputs[0].plane);
    tarn_expand_output(expansion, "out", moved);
}

const TarnNodeType tarn_warp_type = {
    "warp",
    .label = N_("Warp"),
    .family = N_("Filters"),
    .keywords = "distort displace swirl perturb",
    .help =
        N_("Pushes a field or colour sideways, to make regular shapes and clean edges natural."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"in", N_("In"), N_("What is warped."), TARN_DATA_ANY},
                    {"field", N_("Field"), N_("Multiplies the distance, from -1 to 1."),
                     .optional = true, .unwired = 1}),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
