#include "nodes/node.h"

static const TarnParam params[] = {
    {"selected", N_("Selected"),
     N_("Which source is passed on, from 1. One with no wire gives zero."), TARN_PARAM_INTEGER,
     .initial = 1, .range = {1, 32}, .slider = {1, 8}},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    const char *port = tarn_port_instance(tarn_type_input(expansion->node->type, "source"),
                                          (int)tarn_expand_param(expansion, "selected"));
    tarn_expand_output(expansion, "out", tarn_expand_input(expansion, port, expansion->grid));
}

const TarnNodeType tarn_switch_type = {
    "switch",
    .label = N_("Switch"),
    .family = N_("Filters"),
    .keywords = "choose select variant alternative",
    .help = N_("Passes on one of several fields or colours, to compare variants. The others are "
               "not computed."),
    .inputs = PORTS({"source", N_("Source"), N_("One of the alternatives."), TARN_DATA_ANY,
                     .optional = true, .repeats = true}),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
