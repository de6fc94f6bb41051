#include "nodes/node.h"

static const TarnParam params[] = {
    {"role", N_("Role"), N_("What the raster is for, which decides how it is shown and written."),
     TARN_PARAM_CHOICE, .choices = tarn_raster_roles},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    tarn_expand_output(expansion, "out", tarn_expand_input(expansion, "in", expansion->grid));
}

const TarnNodeType tarn_output_type = {
    "output",
    .label = N_("Output"),
    .family = N_("Files"),
    .keywords = "export raster height material mask colour",
    .help = N_("A raster that a build writes, to a file with this node's name. It heads a stack in "
               "the layer view."),
    .role = TARN_ROLE_RASTER,
    .inputs = PORTS({"in", N_("In"), N_("What is exported."), TARN_DATA_ANY}),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
