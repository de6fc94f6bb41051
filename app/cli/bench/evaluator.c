#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"

/* Four bands, each of noise, filters and masks, blended over the last; then levels. */
static TarnGraph *thirty_nodes(void)
{
    g_autoptr(GString) nodes = g_string_new("{\"tarn\": 1, \"nodes\": [" JSON({"id": "blend0", "type": "noise", "params": {"octaves": 8, "height_m": 1500}}) ",");
    for (int i = 1; i <= 4; i++) {
        g_autofree char *band = g_strdup(JSON(
            {"id": "noise@", "type": "noise", "params": {"seed": 1@, "octaves": 4, "feature_m": @00, "height_m": @0}},
            {"id": "levels@", "type": "levels", "inputs": {"in": "noise@"}, "params": {"in_high": @0, "out_high": 80, "gamma": 1.@}},
            {"id": "steep@", "type": "slope", "inputs": {"terrain": "blend$"}, "params": {"low_deg": 2@}},
            {"id": "high@", "type": "height_range", "inputs": {"terrain": "blend$"}, "params": {"low_m": @00}},
            {"id": "both@", "type": "combine", "inputs": {"in": "steep@", "source": "high@"}, "params": {"blend": "multiply"}},
            {"id": "soft@", "type": "blur", "inputs": {"in": "both@"}, "params": {"radius_m": @0}},
            {"id": "blend@", "type": "combine", "inputs": {"in": "blend$", "source": "levels@", "mask": "soft@"}},));
        g_string_append(nodes, g_strdelimit(g_strdelimit(band, "@", (char)('0' + i)), "$",
                                            (char)('0' + i - 1)));
    }
    g_string_append(nodes, JSON({"id": "it", "type": "levels", "inputs": {"in": "blend4"}}) "]}");
    return tarn_json_form_parse(nodes->str, -1, NULL);
}

const BenchCase bench_evaluator_cases[] = {
    {"30 nodes, nothing cached", BENCH_COLD, 4097, 8, .graph = thirty_nodes},
    {"30 nodes, last one edited", BENCH_EDIT, 4097, 0.5, NULL, "out_high", .graph = thirty_nodes},
    {"readback", BENCH_READBACK, 4097, 0, "levels"},
    {"edit to picture, levels", BENCH_PICTURE, 1025, 0, "levels", "out_high"},
    {"edit to picture, erosion", BENCH_PICTURE, 257, 0, "erosion", "strength"},
    {"edit to picture, erosion", BENCH_PICTURE, 1025, 0, "erosion", "strength"},
    {"viewport frame", BENCH_FRAME, 4097, 0, "levels"},
    {0},
};
