#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"

static TarnGraph *masked_blend(void)
{
    return tarn_json_form_parse(
        JSON({"tarn": 1, "nodes": [
        {"id": "land", "type": "noise"},
        {"id": "other", "type": "noise", "params": {"seed": 2}},
        {"id": "where", "type": "noise", "params": {"seed": 3, "height_m": 1}},
        {"id": "it", "type": "combine", "inputs": {"in": "land", "source": "other", "mask": "where"}}]}),
                            -1, NULL);
}

const BenchCase bench_library_cases[] = {
    {"levels", BENCH_EDIT, 4097, 0, "levels", "out_high"},
    {"point pass, levels", BENCH_EDIT, 4097, 0, "levels", "out_high", .planes = 2},
    {"point pass, clamp", BENCH_EDIT, 4097, 0, "clamp", "high", .planes = 2},
    {"point pass, curve", BENCH_EDIT, 4097, 0, "curve", "high", .planes = 2},
    {"point pass, threshold", BENCH_EDIT, 4097, 0, "threshold", "level", "it.level=700",
     .planes = 2},
    {"point pass, height range", BENCH_EDIT, 4097, 0, "height_range", "low_m", .planes = 2},
    {"point pass, gradient map", BENCH_EDIT, 4097, 0, "gradient_map", "high", .planes = 5},
    {"point pass, blend", BENCH_EDIT, 4097, 0, NULL, "opacity", "it.opacity=0.5", .planes = 4,
     .graph = masked_blend},
    {"point pass, user's kernel", BENCH_EDIT, 4097, 0, "kernel", "height_m", .planes = 2},
    {"noise, 8 octaves", BENCH_COLD, 4097, 0.6, "noise", .settings = "it.octaves=8"},
    {"slope", BENCH_EDIT, 4097, 0, "slope", "low_deg"},
    {"blur, 12 m", BENCH_EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=12"},
    {"blur, 200 m", BENCH_EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=200"},
    {"blur, 3000 m", BENCH_EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=3000"},
    {"occlusion, 32 directions", BENCH_COLD, 4097, 50, "occlusion", .settings = "it.directions=32"},
    {"sun, one moment", BENCH_EDIT, 2049, 0, "sun", "elevation_deg"},
    {0},
};
