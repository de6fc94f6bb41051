#include "nodes/node.h"

static const TarnParam params[] = {
    {"wavelength_m", N_("Wavelength"), N_("From one crest to the next."), .along_ground = true,
     LENGTH(800)},
    {"height_m", N_("Height"), N_("From trough to crest. Use 1 for a mask."), .unit = "m",
     .initial = 120, .range = {-1e5, 1e5}, .slider = {0, 1000}},
    {"profile", N_("Profile"), N_("The cross-section of one wave."),
     CHOICES({"sine", N_("Sine")}, {"triangle", N_("Triangle")}, {"crests", N_("Sharp crests")},
             {"square", N_("Square")})},
    {"lean", N_("Lean"), N_("Moves each crest forward or back, toward a sawtooth."),
     .range = {-0.95, 0.95}},
    {"form", N_("Form"), N_("Straight waves, or rings around the centre."),
     CHOICES({"parallel", N_("Parallel")}, {"rings", N_("Rings")})},
    CENTER_PARAM,
    ANGLE_PARAM(60, N_("Which way parallel waves travel, clockwise from north.")),
    {"warp", N_("Warp"), N_("Bends the crests."), .initial = 0.3, .range = {0, 4},
     .slider = {0, 1.5}},
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_waves_type = {
    "waves",
    .label = N_("Waves"),
    .family = N_("Generators"),
    .keywords = "sine stripes ripples folds furrows rings",
    .help = N_("Regular waves: folded rock, ripples or furrows."),
    .outputs = PORTS(HEIGHT_OUTPUT),
    .params = params,
    .kernel = "generators/waves",
    .cost = 4,
};
