#include "app/cli/bench/bench.h"

const BenchCase bench_library_cases[] = {
    {"levels", BENCH_EDIT, 4097, 0, "levels", "out_high"},
    {"noise, 8 octaves", BENCH_COLD, 4097, 0.6, "noise", .settings = "it.octaves=8"},
    {"slope", BENCH_EDIT, 4097, 0, "slope", "low_deg"},
    {"blur, 12 m", BENCH_EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=12"},
    {"blur, 200 m", BENCH_EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=200"},
    {"blur, 3000 m", BENCH_EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=3000"},
    {"occlusion, 32 directions", BENCH_COLD, 4097, 50, "occlusion", .settings = "it.directions=32"},
    {0},
};
