#include "nodes/node.h"

static const TarnParam params[] = {
    {"level", N_("Level"), N_("Values above this are selected."), .initial = 0.5, ANY_VALUE,
     .slider = {0, 1}},
    {"softness", N_("Softness"), N_("The width of the edge, in the input's unit."), .initial = 0.1,
     .range = {0, 1e7}, .slider = {0, 1}},
    INVERT_PARAM,
    {0},
};

const TarnNodeType tarn_threshold_type = {
    "threshold",
    .label = N_("Threshold"),
    .family = N_("Masks"),
    .keywords = "cutoff binary step harden",
    .help = N_("Hardens what lies beneath into a mask. With noise as its level, a soft edge "
               "becomes ragged."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(
        {"in", N_("In"), N_("The field to harden.")},
        {"level", N_("Level"), N_("A level for each place."), .optional = true, .drives = true}),
    .outputs = PORTS(MASK_OUTPUT),
    .params = params,
    .kernel = "masks/threshold",
};
