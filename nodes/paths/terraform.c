#include "nodes/paths/sections.h"

static const TarnParam params[] = {
    {"width_scale", N_("Width scale"), N_("Multiplies the paths' own widths."), .initial = 1,
     .range = {0, 1000}, .slider = {0.1, 20}, .logarithmic = true},
    {"least_width_m", N_("Least width"), N_("For paths that are narrower, or have no width."),
     .unit = "m", .range = {0, 1e4}, .slider = {0, 50}},
    FOLLOW_PARAMS,
    ANY_SECTION_PARAMS,
    {0},
};

/* clang-format off */
const TarnPreset tarn_section_presets[] = {
    {"road", N_("Road"), JSON({"bed_m": 0.12})},
    {"track", N_("Rutted track"),
     JSON({"bed_m": 0.2, "rut_m": 0.12, "shoulder_m": 0.3, "falloff_m": 3, "follow_m": 15})},
    {"hollow_way", N_("Hollow way"),
     JSON({"raise_m": -2, "bed_m": 0.4, "bed_blend_m": 1, "rut_m": 0.1, "shoulder_m": 0,
           "falloff_m": 4, "cut_deg": 60})},
    {"riverbed", N_("Riverbed"),
     JSON({"carve": "min", "raise_m": -1, "bed_m": 0.5, "bed_per_width": 0.06, "bed_blend_m": 3,
           "shoulder_m": 0, "falloff_m": 15, "cut_deg": 35})},
    {"dyke", N_("Dyke"),
     JSON({"carve": "max", "raise_m": 5, "bed_m": 0, "fill_deg": 27, "follow_m": 300})},
    {"ridge", N_("Ridge"),
     JSON({"carve": "max", "raise_m": 180, "bed_m": 0, "shoulder_m": 0, "falloff_m": 500,
           "profile": "curve", "follow_m": 400})},
    {"dune", N_("Dune"),
     JSON({"carve": "max", "raise_m": 25, "bed_m": 0, "shoulder_m": 0, "falloff_m": 80,
           "profile": "curve", "profile_curve": [[0, 1], [0.6, 0.2], [0.9, 0.01], [1, 0]],
           "follow_m": 200})},
    {0},
};
/* clang-format on */

static void widen(TarnRun *run)
{
    const float *scale_and_least = run->args;
    const TarnShapes *paths = tarn_run_shapes(run, 0);
    TarnShapes *wider = tarn_shapes_new(TARN_DATA_PATHS);
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        g_autofree TarnKnot *knots =
            g_memdup2(tarn_path_knots(paths, path), path->count * sizeof(TarnKnot));
        for (guint k = 0; k < path->count; k++)
            knots[k].width_m = MAX(knots[k].width_m * scale_and_least[0], scale_and_least[1]);
        tarn_shapes_add_path(wider, path->id, path->attributes, knots, path->count)->footing =
            path->footing;
    }
    tarn_run_yield_shapes(run, 0, wider);
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane paths =
        tarn_expand_drape(expansion, tarn_expand_input(expansion, "paths", expansion->grid),
                          tarn_expand_input(expansion, "in", tarn_own_grid(expansion)),
                          tarn_expand_param(expansion, "follow_m"));
    float widths[] = {(float)tarn_expand_param(expansion, "width_scale"),
                      (float)tarn_expand_param(expansion, "least_width_m")};
    if (widths[0] != 1 || widths[1] > 0)
        paths =
            tarn_expand_stage(expansion, &(TarnStageSpec){"paths/widen", widen, .inputs = {{paths}},
                                                          .args = TARN_ARGS(widths),
                                                          .generic = true, .products = true});
    tarn_expand_output(expansion, "paths", paths);
    tarn_expand_carving(expansion, paths);
}

const TarnNodeType tarn_terraform_type = {
    "terraform",
    .label = N_("Terraform"),
    .family = N_("Paths"),
    .keywords = "carve spline road embankment cutting ridge dune riverbed extrude",
    .help = N_("Cuts any paths into the land, or raises it along them: roads, riverbeds, dykes, "
               "ridges and dunes. Paths without heights follow the ground."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"paths", N_("Paths"), N_("What to carve."), TARN_DATA_PATHS, .optional = true},
                    PATTERN_INPUT),
    .outputs = PORTS(HEIGHT_OUTPUT, PATHS_OUTPUT, TERRAFORM_OUTPUTS),
    .params = params,
    .presets = tarn_section_presets,
    .expand = expand,
};
