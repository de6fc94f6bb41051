#include "nodes/node.h"

static const TarnParam params[] = {
    {"colour", N_("Colour"), N_("The colour to look for."), TARN_PARAM_COLOUR,
     .initial_json = "\"#5d7038\""},
    {"tolerance", N_("Tolerance"),
     N_("How different a colour may be. Black and white differ by 1."), .initial = 0.06,
     .range = {0, 1}, .slider = {0, 0.5}},
    {"softness", N_("Softness"), N_("How much further the selection fades out."), .initial = 0.05,
     .range = {0, 1}, .slider = {0, 0.5}},
    INVERT_PARAM,
    {0},
};

const TarnNodeType tarn_select_colour_type = {
    "select_colour",
    .label = N_("Select by colour"),
    .family = N_("Masks"),
    .keywords = "key chroma pick color id map",
    .help = N_(
        "Selects where a colour map is close to one colour, such as a region of a painted plan."),
    .inputs = PORTS({"source", N_("Source"), N_("The colours to search."), TARN_DATA_COLOUR}),
    .outputs = PORTS(MASK_OUTPUT),
    .params = params,
    .kernel = "masks/select_colour",
    .cost = 3,
};
