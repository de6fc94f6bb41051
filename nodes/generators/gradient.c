#include "nodes/node.h"

static const TarnParam params[] = {
    {"form", N_("Form"), N_("Rising along the direction, or from all round toward the centre."),
     CHOICES({"linear", N_("Linear")}, {"radial", N_("Radial")})},
    CENTER_PARAM,
    RADIUS_PARAM(4096, N_("From the centre to where the gradient ends.")),
    ANGLE_PARAM(0, N_("Which way a linear gradient rises, clockwise from north.")),
    {"height_m", N_("Height"), N_("The value at the top. Use 1 for a mask."), .unit = "m",
     .initial = 1000, .range = {-1e5, 1e5}, .slider = {0, 4000}},
    {"profile", N_("Profile"), N_("Its cross-section, from the bottom to the top."),
     TARN_PARAM_CURVE, .initial_json = "[[0, 0], [1, 1]]"},
    {0},
};

const TarnNodeType tarn_gradient_type = {
    "gradient",
    .label = N_("Gradient"),
    .family = N_("Generators"),
    .keywords = "ramp tilt incline linear radial cone dome",
    .help =
        N_("A ramp or a cone with any profile: tilts the land, or fades a mask across the world."),
    .outputs = PORTS(HEIGHT_OUTPUT),
    .params = params,
    .kernel = "generators/gradient",
    .cost = 2,
};
