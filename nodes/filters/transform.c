#include "nodes/filters/affine.h"

static const TarnParam params[] = {
    {"east_m", N_("Move east"), N_("How far it moves east."), .along_ground = true, .unit = "m",
     .range = {-1e6, 1e6}, .slider = {-4000, 4000}},
    {"north_m", N_("Move north"), N_("How far it moves north."), .along_ground = true, .unit = "m",
     .range = {-1e6, 1e6}, .slider = {-4000, 4000}},
    {"center", N_("Pivot"), N_("The place that it turns and scales about."), TARN_PARAM_POSITION,
     .unit = "m", .initial_json = "[4096, 4096]"},
    ANGLE_PARAM(0, N_("Turns it clockwise.")),
    {"scale", N_("Scale"), N_("Makes it wider or narrower. Heights stay as they are."),
     .initial = 1, .range = {0.05, 100}, .slider = {0.25, 4}, .logarithmic = true},
    {"flip", N_("Flip"), N_("Swaps east and west before turning."), TARN_PARAM_TOGGLE},
    {"beyond", N_("Beyond the edge"),
     N_("What fills the ground that comes in from outside the world."),
     CHOICES({"extend", N_("The edge, repeated")}, {"mirror", N_("Mirror images")},
             {"tile", N_("Copies")}),
     .initial = TARN_BEYOND_MIRROR},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double scale = tarn_expand_param(expansion, "scale");
    double angle = tarn_expand_param(expansion, "angle_deg") * G_PI / 180;
    double c = cos(angle) / scale;
    double s = sin(angle) / scale;
    double hand = tarn_expand_param(expansion, "flip") != 0 ? -1 : 1;
    TarnAffine map = {{{hand * c, -hand * s}, {s, c}}};
    tarn_value_as_numbers(tarn_node_value(expansion->node, "center"), map.from, 2);
    map.to[0] = map.from[0] + tarn_expand_param(expansion, "east_m");
    map.to[1] = map.from[1] + tarn_expand_param(expansion, "north_m");

    TarnPlane plane = tarn_expand_input(expansion, "in", expansion->grid);
    if (scale < 1) { /* or detail that becomes too fine for the grid would alias */
        double step_m = tarn_world_step_m(expansion->world, expansion->grid, 0);
        plane = tarn_expand_blur(expansion, plane, 0.4 * step_m * sqrt(1 / (scale * scale) - 1),
                                 expansion->grid);
    }
    TarnBeyond beyond = (TarnBeyond)tarn_node_choice(expansion->node, "beyond");
    tarn_expand_output(expansion, "out", tarn_expand_affine(expansion, plane, &map, beyond));
}

const TarnNodeType tarn_transform_type = {
    "transform",
    .label = N_("Transform"),
    .family = N_("Filters"),
    .keywords = "move translate rotate scale flip tile",
    .help = N_("Moves, turns, scales or flips a field or colour."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
