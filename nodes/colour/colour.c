#include "nodes/node.h"

static const TarnParam params[] = {
    {"colour", N_("Colour"), N_("The colour to fill with."), TARN_PARAM_COLOUR,
     .initial_json = "\"#7d7569\""},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    float rgba[4] = {0, 0, 0, 1};
    tarn_colour_parse(tarn_node_text(expansion->node, "colour"), rgba);
    for (int c = 0; c < 4; c++)
        tarn_expand_output_channel(expansion, "out", c,
                                   tarn_expand_constant(expansion, rgba[c], expansion->grid));
}

const TarnNodeType tarn_colour_type = {
    "colour",
    .label = N_("Colour"),
    .family = N_("Colour"),
    .keywords = "constant solid fill tint color",
    .help = N_(
        "One colour everywhere. With a mask, it paints rock, sand or snow over what lies beneath."),
    .outputs = PORTS(COLOUR_OUTPUT),
    .params = params,
    .expand = expand,
};
