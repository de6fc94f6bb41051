#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"
#include "core/mesh/terrain.h"

#include <string.h>

static TarnGraph *city(void)
{
    return tarn_json_form_parse(
        JSON({"tarn": 1, "world": {"size_m": [2400, 2400]}, "nodes": [
            {"id": "land", "type": "noise", "params": {"feature_m": 2500, "height_m": 60, "base_m": 20}},
            {"id": "it", "type": "settlement", "inputs": {"in": "land"},
             "params": {"center": [1200, 1200], "radius_m": 900, "preset": "city"}}]}),
                                    -1, NULL);
}

static TarnGraph *fenced_road(void)
{
    return tarn_json_form_parse(JSON({"tarn": 1, "nodes": [
            {"id": "land", "type": "noise", "params": {"feature_m": 3000, "height_m": 300}},
            {"id": "road", "type": "network", "inputs": {"in": "land"}, "params": {
                "points": [{"id": "a", "position": [500, 500]}, {"id": "b", "position": [2000, 5000]},
                           {"id": "c", "position": [7000, 6000]}],
                "segments": [{"id": "ab", "from": "a", "to": "b"}, {"id": "bc", "from": "b", "to": "c"}]}},
            {"id": "it", "type": "path_meshes", "inputs": {"paths": "road.paths", "terrain": "land"},
             "params": {"meshes": "all"}}]}),
                                       -1, NULL);
}

static void reseed(TarnGraph *graph)
{
    double seed = tarn_node_number(tarn_graph_find(graph, "it"), "seed");
    tarn_edit_set_param(graph, "it", "seed", tarn_value_number(seed + 1), NULL);
}

static bool read_heights(void *data, TarnRect rect, float *heights, float *holes, GError **error)
{
    const TarnPicture *all = data;
    for (int row = 0; row < rect.height; row++)
        memcpy(heights + (size_t)row * (size_t)rect.width,
               all->values + (size_t)(rect.y + row) * (size_t)all->grid.width + rect.x,
               (size_t)rect.width * sizeof(float));
    return true;
}

/* The heights are made in the first run, which does not count. */
static bool write_levels(Bench *bench, GError **error)
{
    if (!bench->scene) {
        TarnView view = TARN_USUAL_VIEW;
        view.port.node = "it";
        g_autoptr(TarnLayers) layers = tarn_layers_new(bench->graph);
        g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, bench->shelf);
        TarnRequest heights_only = {.rect = tarn_grid_rect(bench->grid)};
        if (!(bench->scene = tarn_staging_make_scene(staging, bench->engine, bench->grid,
                                                     &heights_only, NULL, error)))
            return false;
    }
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "tarn-bench.glb", NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_new_file_free);
    TarnMeshLevel levels[] = {{.error_m = 1}, {.error_m = 3}, {.error_m = 9}};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (!(levels[i].file = tarn_new_file_begin(path, error)))
            return false;
        g_ptr_array_add(files, (void *)levels[i].file);
    }
    TarnTerrain terrain = {&bench->graph->world, bench->grid, read_heights, bench->scene->height};
    return tarn_terrain_write(&terrain, tarn_grid_rect(bench->grid), levels, G_N_ELEMENTS(levels),
                              error);
}

const BenchCase bench_meshes_cases[] = {
    {"terrain mesh, 3 levels", BENCH_READBACK, 2049, 0, "levels", .on_processor = true,
     .run = write_levels},
    {"meshes along 10 km", BENCH_EDIT, 1025, .on_processor = true, .graph = fenced_road,
     .edit = reseed},
    {"viewport frame, city", BENCH_FRAME, 1025, .graph = city},
    {0},
};
