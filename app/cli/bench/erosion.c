#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"
#include "nodes/erosion/fluvial.h"
#include "nodes/water/drainage.h"

static void run_drainage(TarnRun *run)
{
    int32_t unit = tarn_drainage_rain_unit(run->grid);
    TarnField rain = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField totals = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    tarn_run_pass(
        run, &(TarnPass){"water/rain", run->rect, {run->inputs[1], rain}, .args = TARN_ARGS(unit)});
    tarn_drainage_route(drainage, run->inputs[0], (TarnRouting){0});
    tarn_drainage_fill(drainage, run->inputs[0], run->outputs[0]);
    tarn_drainage_accumulate(drainage, rain, totals);
}

static void expand_drainage(TarnExpansion *expansion)
{
    TarnStageSpec spec = {
        "bench/drainage",
        run_drainage,
        expansion->grid,
        {{tarn_expand_input(expansion, "in", expansion->grid), tarn_footprint_global()},
         {tarn_expand_input(expansion, "rain", expansion->grid)}},
        .cost = 60,
        .scratch = TARN_DRAINAGE_SCRATCH + 2};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
}

/* Each step is all of one of erosion's: routing, the implicit solve, deposition and slopes. */
static void expand_steps(TarnExpansion *expansion)
{
    TarnFluvial settings = {1, 1, 2048, 0.6, 0.35, 0.7, .detail = 0.5, .talus_deg = 36};
    TarnPlane land = tarn_expand_input(expansion, "in", expansion->grid);
    tarn_expand_output(expansion, "out", tarn_fluvial_steps(expansion, &settings, land, 100));
}

/* No node is just one of the primitives, so each gets an unlisted type that reads noise. */
static TarnGraph *primitive(const char *key, void (*expand)(TarnExpansion *))
{
    static const TarnPort inputs[] = {FLUVIAL_INPUTS, {0}};
    static const TarnPort outputs[] = {HEIGHT_OUTPUT, {0}};
    static const TarnParam params[] = {FLUVIAL_GRID_PARAM, {0}};
    if (!tarn_registry_find(key, 0))
        tarn_registry_add(&(TarnNodeType){key, .label = key, .role = TARN_ROLE_FILTER,
                                          .inputs = inputs, .outputs = outputs, .params = params,
                                          .expand = expand});
    g_autofree char *json = g_strdup_printf(
        JSON({"tarn": 1, "nodes": [{"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 1500}},
                                   {"id": "it", "type": "%s", "inputs": {"in": "land"}}]}),
                                    key);
    return tarn_json_form_parse(json, -1, NULL);
}

static TarnGraph *fill_and_accumulate(void)
{
    return primitive("_drainage", expand_drainage);
}

static TarnGraph *stream_power(void)
{
    return primitive("_stream_power", expand_steps);
}

const BenchCase bench_erosion_cases[] = {
    {"thermal", BENCH_COLD, 4097, 0, "thermal"},
    {"gullies", BENCH_COLD, 4097, 0, "gullies"},
    {"dunes", BENCH_COLD, 4097, 0, "dunes"},
    {"erosion", BENCH_COLD, 257, 30, "erosion"},
    {"erosion", BENCH_COLD, 1025, 100, "erosion"},
    {"erosion", BENCH_COLD, 4097, 500, "erosion"},
    {"erosion", BENCH_COLD, 8193, 2000, "erosion"},
    {"fill and accumulation", BENCH_COLD, 4097, 30, .graph = fill_and_accumulate},
    {"100 stream-power steps", BENCH_COLD, 513, 200, .graph = stream_power},
    {0},
};
