#include "nodes/node.h"

static const TarnParam params[] = {
    {"green", N_("Green points"),
     N_("OpenGL, Unity, Godot and Blender expect north. DirectX and Unreal expect south."),
     CHOICES({"north", N_("North")}, {"south", N_("South")})},
    {"strength", N_("Strength"), N_("Multiplies the slopes."), .initial = 1, .range = {0, 100},
     .slider = {0, 4}},
    {0},
};

const TarnNodeType tarn_normal_map_type = {
    "normal_map",
    .label = N_("Normal map"),
    .family = N_("Colour"),
    .keywords = "bump tangent normals",
    .help = N_("Encodes the way the ground faces as a colour: red is east and blue is up."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS(TERRAIN_STENCIL_INPUT),
    .outputs = PORTS(COLOUR_OUTPUT),
    .params = params,
    .kernel = "colour/normal_map",
    .cost = 5,
};
