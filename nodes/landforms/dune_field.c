#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(4500, N_("How far the sand spreads.")),
    ANGLE_PARAM(
        110, N_("Which way the wind blows, clockwise from north. The steep faces look that way.")),
    HEIGHT_PARAM(100, N_("From the troughs to the highest crests.")),
    {"spacing_m", N_("Spacing"), N_("From one crest to the next."), .along_ground = true,
     LENGTH(700)},
    {"sinuosity", N_("Sinuosity"), N_("From long straight crests to linked crescents."),
     .initial = 0.5, .range = {0, 1}},
    {"lean", N_("Lean"),
     N_("From even flanks, as under shifting winds, to a long back and a short slip face."),
     .initial = 0.8, .range = {0, 1}},
    {"detail", N_("Small dunes"),
     N_("The height of the smaller dunes that ride on the large ones."), .initial = 0.5,
     .range = {0, 1}},
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_dune_field_type = {
    "dune_field",
    .label = N_("Dune field"),
    .family = N_("Landforms"),
    .keywords = "sand desert erg barchan transverse",
    .help = N_("Sand dunes with sharp, winding crests that fork and join. They are drawn, not "
               "simulated, so they come at once."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 on the dunes, and 0 on the flats between them.")),
    .params = params,
    .kernel = "landforms/dune_field",
    .cost = 25,
};
