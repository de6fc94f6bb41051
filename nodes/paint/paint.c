#include "core/paint/paint.h"
#include "nodes/paint/tiles.h"

static const TarnParam params[] = {
    TARN_PAINT_SPAN_PARAM,
    {"smoothing_m", N_("Smoothing"),
     N_("Where you have smoothed, what lies beneath is blurred this far, so that a larger build "
        "adds no finer detail there."),
     .along_ground = true, .unit = "m", .initial = 24, .range = {0, 1e5}, .slider = {0, 200},
     .group = N_("Quality")},
    {0},
};

const TarnNodeType tarn_paint_type = {
    "paint",
    .label = N_("Paint"),
    .family = N_("Paint"),
    .keywords = "sculpt brush raise lower smooth flatten ramp erase hand touch up edit height mask",
    .help = N_("Heights or a mask that you sculpt and paint with brushes in the viewport. What you "
               "raise or lower follows later changes beneath; what you flatten or paint stays as "
               "it is."),
    .initial_blend = "normal",
    .outputs = PORTS(FIELD_OUTPUT, COVERAGE_OUTPUT(N_("Where the paint hides what lies beneath."))),
    .params = params,
    .expand = tarn_expand_paint,
};
