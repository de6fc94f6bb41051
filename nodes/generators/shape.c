#include "nodes/node.h"

static const TarnParam params[] = {
    {"form", N_("Form"), N_("The outline."),
     CHOICES({"circle", N_("Circle")}, {"rectangle", N_("Rectangle")}, {"polygon", N_("Polygon")})},
    {"sides", N_("Sides"), N_("How many sides the polygon has."), TARN_PARAM_INTEGER, .initial = 6,
     .range = {3, 16}, .shown_if = "form=polygon"},
    CENTER_PARAM,
    RADIUS_PARAM(2000, N_("From the centre to the nearest side.")),
    ANGLE_PARAM(0, N_("Turns it, clockwise from north.")),
    {"stretch", N_("Stretch"),
     N_("Draws it out along the direction. A circle gets straight sides."), .initial = 1,
     .range = {1, 1000}, .slider = {1, 8}},
    {"height_m", N_("Height"), N_("The value inside. Use 1 for a mask."), .unit = "m",
     .initial = 400, .range = {-1e5, 1e5}, .slider = {0, 2000}},
    {"edge_m", N_("Edge width"), N_("How far inside the outline it reaches its full height."),
     .along_ground = true, .unit = "m", .initial = 600, .range = {0, 1e6}, .slider = {0, 4000}},
    {"profile", N_("Profile"), N_("The cross-section of the edge, from the outside in."),
     TARN_PARAM_CURVE, .initial_json = "[[0, 0], [0.2, 0.1], [0.8, 0.9], [1, 1]]"},
    {0},
};

const TarnNodeType tarn_shape_type = {
    "shape",
    .label = N_("Shape"),
    .family = N_("Generators"),
    .keywords = "circle rectangle square polygon pyramid platform region",
    .help = N_("A geometric shape with a sloping edge: a platform, a pyramid or a region to mask."),
    .outputs = PORTS(HEIGHT_OUTPUT),
    .params = params,
    .kernel = "generators/shape",
    .cost = 3,
};
