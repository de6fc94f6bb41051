#include "app/cli/bench/bench.h"

const BenchCase bench_water_cases[] = {
    {"fill", BENCH_COLD, 2048, 0, "fill", .settings = "it.grid=2048"},
    {"rivers", BENCH_COLD, 4097, 0, "river", .port = "water_depth"},
    {"rivers, after an edit", BENCH_EDIT, 1025, 0, "river", "width_m", .port = "water_depth"},
    {0},
};
