#include "nodes/node.h"

enum { TAPS = 6 }; /* as in the kernel */

static const TarnParam params[] = {
    {"along", N_("Along"),
     N_("A straight blur both ways, or one that drags values along the slopes. On heights, "
        "downhill rounds the hills and uphill sharpens the ridges."),
     CHOICES({"direction", N_("A direction")}, {"downhill", N_("Downhill")},
             {"uphill", N_("Uphill")})},
    {"length_m", N_("Length"), N_("How long the streaks are."), .along_ground = true, .unit = "m",
     .initial = 400, .range = {0, 2e4}, .slider = {0, 2000}},
    {"angle_deg", N_("Direction"), N_("Which way the streaks run, clockwise from north."),
     .unit = "°", .initial = 60, .range = {-360, 360}, .slider = {0, 180},
     .shown_if = "along=direction"},
    {0},
};

static TarnPlane slopes_to_follow(TarnExpansion *expansion, double length_m, TarnGrid grid)
{
    const char *port = tarn_expand_is_wired(expansion, "terrain") ? "terrain" : "in";
    return tarn_expand_blur(expansion, tarn_expand_channel(expansion, port, 0, grid), length_m / 20,
                            grid);
}

/* Each pass fills the gaps between the taps of the last, so the cost grows with the logarithm of
 * the length. */
static void expand(TarnExpansion *expansion)
{
    double length_m = tarn_expand_param(expansion, "length_m");
    TarnGrid grid = tarn_expand_grid_for_reach(expansion, length_m / 2);
    double step_m = tarn_world_step_m(expansion->world, grid, 0);
    TarnPlane plane = tarn_expand_input(expansion, "in", grid);
    TarnPlane guide = !g_str_equal(tarn_node_text(expansion->node, "along"), "direction")
                          ? slopes_to_follow(expansion, length_m, grid)
                          : tarn_expand_constant(expansion, 0, grid);
    for (double span_m = length_m; span_m > 0 && (span_m == length_m || span_m > 1.5 * step_m);
         span_m /= TAPS) {
        float stride_m = (float)(span_m / TAPS);
        TarnFootprint reach = tarn_footprint_within(expansion, grid, span_m, 2);
        plane = tarn_expand_stage(expansion,
                                  &(TarnStageSpec){"filters/smear", .grid = grid,
                                                   .inputs = {{plane, reach}, {guide, reach}},
                                                   .args = TARN_ARGS(stride_m), .cost = 20});
    }
    tarn_expand_output(
        expansion, "out",
        tarn_expand_resample(expansion, plane, expansion->grid, TARN_RESAMPLE_SMOOTH));
}

const TarnNodeType tarn_smear_type = {
    "smear",
    .label = N_("Smear"),
    .family = N_("Filters"),
    .keywords = "directional slope motion blur streak wind glacier",
    .help = N_("Blurs along one direction, as ice or wind would, or drags a field or colour "
               "downhill in streaks."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"terrain", N_("Terrain"),
                     N_("The slopes to follow. Without it, the input's own."), .optional = true}),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
