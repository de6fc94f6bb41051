#include "core/paint/areas.h"
#include "nodes/paint/coat.h"

static void trace(TarnRun *run)
{
    tarn_run_yield_shapes(run, 0, tarn_areas_trace(tarn_node_value(run->node, "areas")));
}

static bool fill_with_areas(TarnRun *run, TarnRect rect, float *planes)
{
    return tarn_areas_rasterise(tarn_run_shapes(run, 0), run->world, run->grid, rect, planes);
}

static void run_areas(TarnRun *run)
{
    tarn_coat_run(run, fill_with_areas);
}

/* A power of two, so that most changes of a soft edge can be patched too. */
static double reach_m(const TarnExpansion *expansion)
{
    GVariant *rows = tarn_node_value(expansion->node, "areas");
    double most_m = MAX(tarn_world_step_m(expansion->world, expansion->grid, 0),
                        tarn_world_step_m(expansion->world, expansion->grid, 1));
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        GVariant *softness =
            tarn_table_cell(&tarn_area_columns[TARN_AREA_SOFTNESS], tarn_list_get(rows, i));
        most_m = MAX(most_m, tarn_value_as_number(softness));
    }
    return exp2(ceil(log2(most_m)));
}

static void expand(TarnExpansion *expansion)
{
    TarnPlane areas =
        tarn_expand_stage(expansion, &(TarnStageSpec){"paint/trace", trace, .products = true});
    tarn_expand_coat(expansion, "paint/areas", run_areas, areas, reach_m(expansion),
                     (TarnPlane){0});
    tarn_expand_output(expansion, "areas", areas);
}

const TarnNodeType tarn_drawn_areas_type = {
    "drawn_areas",
    .label = N_("Drawn areas"),
    .family = N_("Paint"),
    .keywords = "polygon lasso region zone outline flatten level pad plateau mask hand",
    .help = N_("Areas that you draw in the viewport, each with a value and a soft edge. On heights "
               "they flatten the ground; in a mask they select it."),
    .initial_blend = "normal",
    .outputs =
        PORTS(FIELD_OUTPUT, COVERAGE_OUTPUT(N_("1 within the areas, fading at their edges.")),
              {"areas", N_("Areas"), N_("Their outlines."), TARN_DATA_AREAS}),
    .params = (const TarnParam[]){TARN_AREAS_PARAM, {0}},
    .expand = expand,
};
