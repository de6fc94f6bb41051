#include "app/cli/bench/bench.h"

#include "core/base/folder.h"
#include "core/build/build.h"
#include "core/build/target.h"
#include "core/document/json_form.h"

#include <glib/gstdio.h>

static TarnGraph *eroded_with_materials(void)
{
    return tarn_json_form_parse(JSON({"tarn": 1, "nodes": [
        {"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 1500}},
        {"id": "worn", "type": "erosion", "inputs": {"in": "land"}},
        {"id": "it", "type": "output", "inputs": {"in": "worn"}},
        {"id": "low", "type": "height_range", "inputs": {"terrain": "worn"}, "params": {"low_m": 0, "high_m": 500}},
        {"id": "sand", "type": "output", "inputs": {"in": "low"}, "params": {"role": "material"}},
        {"id": "sloping", "type": "slope", "inputs": {"terrain": "worn"}, "params": {"low_deg": 20}},
        {"id": "scree", "type": "output", "inputs": {"in": "sloping"}, "params": {"role": "material"}},
        {"id": "steep", "type": "slope", "inputs": {"terrain": "worn"}, "params": {"low_deg": 38}},
        {"id": "rock", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}},
        {"id": "high", "type": "height_range", "inputs": {"terrain": "worn"}, "params": {"low_m": 1000}},
        {"id": "snow", "type": "output", "inputs": {"in": "high"}, "params": {"role": "material"}}]}),
                                                             -1, NULL);
}

/* Into a new folder each time, so that nothing is found done. */
static bool build_for(Bench *bench, TarnTargetKind target, int tiles, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tarn-bench-XXXXXX", error);
    if (!folder)
        return false;
    g_autoptr(TarnGraph) graph = tarn_graph_copy(bench->graph);
    const char *id = tarn_edit_add_profile(graph, "bench", NULL);
    tarn_edit_set_param(graph, id, "size", tarn_value_number(bench->grid.width), NULL);
    tarn_edit_set_param(graph, id, "tiles_east", tarn_value_number(tiles), NULL);
    tarn_edit_set_param(graph, id, "tiles_north", tarn_value_number(tiles), NULL);
    tarn_edit_set_target(graph, id, target);
    tarn_graph_seal(graph);
    TarnBuild *build = tarn_build_begin(
        graph, bench->shelf, &(TarnBuildOrder){tarn_graph_find(graph, id), folder}, error);
    bool built = build != NULL;
    while (built && !tarn_build_is_over(build))
        built = tarn_build_step(build, bench->engine, &(TarnRequest){0}, error);
    g_clear_pointer(&build, tarn_build_free);
    tarn_folder_remove(folder);
    return built;
}

static bool build_unity_tiles(Bench *bench, GError **error)
{
    return build_for(bench, TARN_TARGET_UNITY, 4, error);
}

static bool build_single_files(Bench *bench, GError **error)
{
    return build_for(bench, TARN_TARGET_GENERIC, 1, error);
}

const BenchCase bench_build_cases[] = {
    {"build, 4 × 4 Unity tiles", BENCH_COLD, 8193, 10000, .graph = eroded_with_materials,
     .run = build_unity_tiles},
    {"build, single PNG files", BENCH_COLD, 8193, .graph = eroded_with_materials,
     .run = build_single_files},
    {0},
};
