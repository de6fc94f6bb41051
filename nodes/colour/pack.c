#include "nodes/node.h"

static void expand(TarnExpansion *expansion)
{
    static const char *const ports[] = {"red", "green", "blue", "alpha"};
    for (int c = 0; c < 4; c++)
        tarn_expand_output_channel(expansion, "out", c,
                                   tarn_expand_input(expansion, ports[c], expansion->grid));
}

const TarnNodeType tarn_pack_type = {
    "pack",
    .label = N_("Pack channels"),
    .family = N_("Colour"),
    .keywords = "rgba merge splat weight map",
    .help = N_("Puts up to four masks into the channels of one colour, as for a splat map."),
    .inputs = PORTS({"red", N_("Red"), N_("The red channel."), .optional = true},
                    {"green", N_("Green"), N_("The green channel."), .optional = true},
                    {"blue", N_("Blue"), N_("The blue channel."), .optional = true},
                    {"alpha", N_("Alpha"), N_("The alpha channel; 1 without a wire."),
                     .optional = true, .unwired = 1}),
    .outputs = PORTS(COLOUR_OUTPUT),
    .expand = expand,
};
