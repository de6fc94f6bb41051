#include "app/cli/bench/bench.h"

const BenchCase bench_water_cases[] = {

    {"rivers", BENCH_COLD, 4097, 0, "river", .port = "water_depth"},
    {"rivers, after an edit", BENCH_EDIT, 1025, 0, "river", "width_m", .port = "water_depth"},
    {0},
};
