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

static const TarnPreset presets[] = {{"road", N_("Roadbed"), "{}"}, SECTION_PRESETS, {0}};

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
    tarn_expand_section(expansion, paths);
}

extern const TarnNodeType tarn_terraform_type;

static const TarnNodeType *derive(GVariant *values)
{
    static const TarnNodeType *wet;
    return tarn_section_type(&tarn_terraform_type, values, &wet);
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
    .presets = presets,
    .expand = expand,
    .derive = derive,
};
