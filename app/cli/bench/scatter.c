#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"

static TarnGraph *forest(void)
{
    return tarn_json_form_parse(JSON({"tarn": 1, "nodes": [
        {"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 900, "base_m": 100}},
        {"id": "gentle", "type": "slope", "inputs": {"terrain": "land"}, "params": {"low_deg": 0, "high_deg": 35}},
        {"id": "it", "type": "scatter", "inputs": {"terrain": "land", "density": "gentle"},
         "params": {"spacing_m": 6, "clumping": 0.3, "stands": 0.5, "species": [
            {"id": "conifer", "ratio": 5}, {"id": "birch", "model": "birch"}, {"id": "shrub", "model": "shrub"}]}}]}),
                                     -1, NULL);
}

static bool scatter_million(Bench *bench, GError **error)
{
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnResource) points =
        tarn_engine_fetch(bench->engine, snapshot, (TarnPortName){"it"}, &(TarnRequest){0}, error);
    if (!points)
        return false;
    guint count = ((const TarnShapes *)points->data)->instances->len;
    return count >= 1000000 || tarn_fail(error, _("The scene has only %u points."), count);
}

const BenchCase bench_scatter_cases[] = {
    {"scatter, a million points", BENCH_COLD, 1025, 200, .graph = forest, .run = scatter_million},
    {0},
};
