#include "nodes/filters/affine.h"

static const TarnParam params[] = {
    {"symmetry", N_("Symmetry"),
     N_("The other half is a reflection, or the same ground turned half round."),
     CHOICES({"reflect", N_("Reflection")}, {"turn", N_("Half turn")})},
    CENTER_PARAM,
    ANGLE_PARAM(
        0, N_("Which way the seam runs, clockwise from north. What lies on its left is kept.")),
    {"seam_m", N_("Seam width"), N_("The two halves are blended across this."),
     .along_ground = true, .unit = "m", .initial = 400, .range = {0, 1e6}, .slider = {0, 3000}},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double twice = tarn_expand_param(expansion, "angle_deg") * G_PI / 90;
    TarnAffine map = {{{-cos(twice), sin(twice)}, {sin(twice), cos(twice)}}};
    if (g_str_equal(tarn_node_text(expansion->node, "symmetry"), "turn"))
        map = (TarnAffine){{{-1, 0}, {0, -1}}};
    tarn_value_as_numbers(tarn_node_value(expansion->node, "center"), map.from, 2);
    tarn_value_as_numbers(tarn_node_value(expansion->node, "center"), map.to, 2);

    TarnPlane input = tarn_expand_input(expansion, "in", expansion->grid);
    TarnPlane image = tarn_expand_affine(expansion, input, &map, TARN_BEYOND_MIRROR);
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"filters/mirror", .grid = expansion->grid,
                                                      .inputs = {{input}, {image}}}));
}

const TarnNodeType tarn_mirror_type = {
    "mirror",
    .label = N_("Mirror"),
    .family = N_("Filters"),
    .keywords = "symmetry reflect fair multiplayer",
    .help = N_(
        "Makes one half of the world the image of the other, as a fair map for two sides needs."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
