#include "nodes/node.h"

static const TarnParam params[] = {
    {"gain", N_("Gain"), N_("Multiplies the source first. It turns a mask into metres."),
     .initial = 1, ANY_VALUE, .slider = {0, 2}},
    {"offset", N_("Offset"), N_("Is added to the source after the gain."), ANY_VALUE,
     .slider = {-500, 500}},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    TarnPlane source = tarn_expand_input(expansion, "source", expansion->grid);
    if (!tarn_expand_is_alpha(expansion))
        source = tarn_expand_scaled(expansion, source, tarn_expand_param(expansion, "gain"),
                                    tarn_expand_param(expansion, "offset"));
    tarn_expand_output(expansion, "out", source);
}

const TarnNodeType tarn_combine_type = {
    "combine",
    .label = N_("Combine"),
    .family = N_("Filters"),
    .keywords = "blend mix merge add multiply min max folder reference",
    .help = N_("Blends a second field or colour over what lies beneath. In the layer view it is a "
               "folder, or a reference to another raster."),
    .initial_blend = "add",
    .inputs = PORTS(
        {"source", N_("Source"), N_("What is blended on top."), TARN_DATA_ANY, .optional = true}),
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
