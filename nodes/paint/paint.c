#include "core/paint/paint.h"
#include "nodes/paint/coat.h"

const TarnNodeType tarn_paint_type = {
    "paint",
    .label = N_("Sculpt and paint"),
    .family = N_("Paint"),
    .keywords = "brush raise lower smooth flatten ramp erase hand touch up edit height mask",
    .help = N_("Heights or a mask that you shape with brushes in the viewport. What you raise or "
               "lower follows later changes beneath; what you flatten or paint stays as it is."),
    .outputs = PORTS(FIELD_OUTPUT, COVERAGE_OUTPUT(N_("Where the paint hides what lies beneath."))),
    .params = (const TarnParam[]){TARN_PAINT_SPAN_PARAM, {0}},
    .expand = tarn_expand_paint,
};
