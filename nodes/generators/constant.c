#include "nodes/node.h"

static const TarnParam params[] = {
    {"value", N_("Value"), N_("A height in metres, or from 0 to 1 for a mask."), ANY_VALUE,
     .slider = {0, 1000}},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    float value = (float)tarn_expand_param(expansion, "value");
    tarn_expand_output(expansion, "out", tarn_expand_constant(expansion, value, expansion->grid));
}

const TarnNodeType tarn_constant_type = {
    "constant",
    .label = N_("Constant"),
    .family = N_("Generators"),
    .keywords = "flat level fill value plane",
    .help = N_("The same value everywhere: level ground, or a fill for a mask."),
    .outputs = PORTS({"out", N_("Out"), N_("The value.")}),
    .params = params,
    .expand = expand,
};
