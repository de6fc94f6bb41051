#include "nodes/node.h"

static const TarnParam params[] = {
    {"mode", N_("Mode"), N_("Strengthens the detail, or keeps only the detail, around zero."),
     CHOICES({"sharpen", N_("Sharpen")}, {"high_pass", N_("High-pass")})},
    {"radius_m", N_("Radius"), N_("What a blur of this radius would remove counts as detail."),
     .along_ground = true, LENGTH(200)},
    {"amount", N_("Amount"), N_("Multiplies the detail."), .initial = 1, .range = {0, 100},
     .slider = {0, 4}},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    if (tarn_pass_alpha(expansion))
        return;
    TarnPlane input = tarn_expand_input(expansion, "in", expansion->grid);
    TarnPlane blurred =
        tarn_expand_blurred_input(expansion, "in", tarn_expand_param(expansion, "radius_m") / 3);
    TarnPlane detail = tarn_expand_sum(expansion, input, 1, blurred, -1, 0);
    bool keeps_input = g_str_equal(tarn_node_text(expansion->node, "mode"), "sharpen");
    tarn_expand_output(expansion, "out",
                       tarn_expand_sum(expansion, detail, tarn_expand_param(expansion, "amount"),
                                       input, keeps_input, 0));
}

const TarnNodeType tarn_sharpen_type = {
    "sharpen",
    .label = N_("Sharpen"),
    .family = N_("Filters"),
    .keywords = "unsharp high-pass highpass detail detrend",
    .help = N_(
        "Strengthens small features, or lifts them off the large ones to lay over other ground."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
