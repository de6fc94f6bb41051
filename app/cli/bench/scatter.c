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

const BenchCase bench_scatter_cases[] = {
    {"scatter, a million points", BENCH_COLD, 1025, 200, .graph = forest},
    {0},
};
