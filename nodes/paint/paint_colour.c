#include "core/paint/paint.h"
#include "nodes/paint/tiles.h"

const TarnNodeType tarn_paint_colour_type = {
    "paint_colour",
    .label = N_("Paint colour"),
    .family = N_("Paint"),
    .keywords = "brush color tint hand touch up",
    .help = N_("Colour that you paint with brushes in the viewport."),
    .initial_blend = "normal",
    .outputs =
        PORTS(COLOUR_OUTPUT, COVERAGE_OUTPUT(N_("Where the paint hides what lies beneath."))),
    .params = (const TarnParam[]){TARN_PAINT_SPAN_PARAM, {0}},
    .expand = tarn_expand_paint,
};
