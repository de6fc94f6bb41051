#include "nodes/node.h"

const TarnNodeType tarn_split_type = {
    "split",
    .label = N_("Split channels"),
    .family = N_("Colour"),
    .keywords = "rgba separate unpack grey luminance",
    .help = N_("Takes a colour apart into fields."),
    .inputs = PORTS({"source", N_("Source"), N_("The colour to take apart."), TARN_DATA_COLOUR}),
    .outputs = PORTS(
        {"out", N_("Lightness"), N_("How light the colour looks."), .meaning = TARN_MEANS_MASK},
        {"red", N_("Red"), N_("The red channel."), .meaning = TARN_MEANS_MASK},
        {"green", N_("Green"), N_("The green channel."), .meaning = TARN_MEANS_MASK},
        {"blue", N_("Blue"), N_("The blue channel."), .meaning = TARN_MEANS_MASK},
        {"alpha", N_("Alpha"), N_("The alpha channel."), .meaning = TARN_MEANS_MASK}),
    .kernel = "colour/split",
    .cost = 4,
};
