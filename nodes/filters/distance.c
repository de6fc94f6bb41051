#include "nodes/filters/contour_distance.h"

enum { OUTSIDE, INSIDE, SIGNED };

static const TarnParam params[] = {
    {"threshold", N_("Threshold"), N_("Values above this are inside the shape."), .initial = 0.5,
     ANY_VALUE, .slider = {0, 1}},
    {"side", N_("Side"), N_("Where it measures. Measuring both, distances inside are negative."),
     CHOICES({"outside", N_("Outside")}, {"inside", N_("Inside")}, {"signed", N_("Both")})},
    DISTANCE_GRID_PARAM,
    {0},
};

static void expand(TarnExpansion *expansion)
{
    int side = tarn_node_choice(expansion->node, "side");
    TarnPlane plane =
        tarn_expand_contour_distance(expansion, "in", tarn_expand_param(expansion, "threshold"));
    if (side != INSIDE)
        plane = tarn_expand_scaled(expansion, plane, -1, 0);
    if (side != SIGNED)
        plane = tarn_expand_clamp(expansion, plane, 0, G_MAXFLOAT);
    tarn_expand_output(expansion, "out", plane);
}

const TarnNodeType tarn_distance_type = {
    "distance",
    .label = N_("Distance"),
    .family = N_("Filters"),
    .keywords = "field sdf proximity bevel",
    .help = N_("Measures how far each place lies from the outline of a mask. With a curve, that "
               "turns any shape into a hill or a basin."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS({"out", N_("Distance"), N_("The distance to the outline."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
