#include "app/cli/bench/bench.h"

const BenchCase bench_erosion_cases[] = {
    {"thermal", BENCH_COLD, 4097, 0, "thermal"},    {"erosion", BENCH_COLD, 257, 30, "erosion"},
    {"erosion", BENCH_COLD, 1025, 100, "erosion"},  {"erosion", BENCH_COLD, 4097, 500, "erosion"},
    {"erosion", BENCH_COLD, 8193, 2000, "erosion"}, {0},
};
