#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"
#include "core/objects/edit.h"

enum { OBJECTS = 22000, MATERIALS = 24, MASKS = 15, RASTERS = MATERIALS + MASKS, ASSETS = 39 };

/* Each asset is a mesh on a mound, and writes into three of the masks. */
static void add_asset(GString *json, int number, const char *mesh)
{
    g_string_append_printf(
        json,
        "," JSON({"id": "a%d", "type": "asset", "params": {"mesh": "%s", "behaviours": [
            {"id": "1", "name": "height"},
            {"id": "2", "name": "height", "shape": "mound", "writes": "rise", "scale": 7, "stretch_z": 0.06},
            {"id": "3", "name": "m%d", "writes": "value", "falloff_m": 0.5, "exposed": true},
            {"id": "4", "name": "m%d", "shape": "ripples", "writes": "pattern", "scale": 8},
            {"id": "5", "name": "m%d", "shape": "cylinder", "writes": "value", "scale": 5, "fade": 0.5}]}}),
                                              number, mesh, number % RASTERS,
                                              (number + 13) % RASTERS, (number + 26) % RASTERS);
}

/* A slope or a range of heights, with the objects' marks on top. */
static void add_mask(GString *json, int number)
{
    g_string_append_printf(
        json,
        "," JSON({"id": "rule%d", "type": "%s", "inputs": {"terrain": "height"}, "params": {"%s": %d}},
                 {"id": "marks%d", "type": "stamp", "params": {"behaviour": "m%d"},
                  "inputs": {"in": "rule%d", "points": "it.points", "terrain": "height"}},
                 {"id": "m%d", "type": "output", "inputs": {"in": "marks%d"}, "params": {"role": "%s"}}),
                                          number, number % 2 ? "slope" : "height_range",
                                          number % 2 ? "low_deg" : "low_m",
                                          number % 2 ? number : number * 8, number, number, number,
                                          number, number, number < MATERIALS ? "material" : "mask");
}

/* A lumpy ball of 512 triangles. */
static char *write_rock(void)
{
    enum { RINGS = 16 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < (RINGS + 1) * RINGS; i++) {
        int ring = i / RINGS;
        double down = G_PI * ring / RINGS;
        double round = 2 * G_PI * (i % RINGS) / RINGS;
        double radius = 1 + 0.2 * sin(3 * round) * sin(4 * down);
        g_string_append_printf(text, "v %f %f %f\n", radius * sin(down) * cos(round),
                               radius * cos(down), radius * sin(down) * sin(round));
    }
    for (int i = 0; i < RINGS * RINGS; i++) {
        int next = i / RINGS * RINGS + (i + 1) % RINGS;
        g_string_append_printf(text, "f %d %d %d %d\n", i + 1, next + 1, next + RINGS + 1,
                               i + RINGS + 1);
    }
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "tarn", NULL);
    char *path = g_build_filename(folder, "bench-rock.obj", NULL);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents(path, text->str, -1, NULL);
    return path;
}

static TarnGraph *level(void)
{
    g_autoptr(GString) json =
        g_string_new("{\"tarn\": 1, \"world\": {\"size_m\": [4096, 4096]}, \"nodes\": [" JSON({"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 12, "octaves": 6}},
             {"id": "height", "type": "output", "inputs": {"in": "it"}, "params": {"role": "height"}}) ", {\"id\": \"it\", \"type\": \"stamp\", "
                                                        "\"inputs\": {\"in\": \"land\"}, "
                                                        "\"params\": {\"objects\": [");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < OBJECTS; i++) {
        int east_m = g_rand_int_range(random, 0, 4096);
        int north_m = g_rand_int_range(random, 0, 4096);
        g_string_append_printf(
            json, JSON(%s {"id": "o%05d", "prefab": "a%d", "position": [%d, %d, 7], "scale": %d, "turn_deg": %d}),
                           i ? "," : "", i, i % ASSETS, east_m, north_m, 2 + i % 5, i * 7 % 360);
    }
    g_string_append(json, "]}}");
    g_autofree char *mesh = write_rock();
    for (int i = 0; i < ASSETS; i++)
        add_asset(json, i, mesh);
    for (int i = 0; i < RASTERS; i++)
        add_mask(json, i);
    return tarn_json_form_parse(g_string_append(json, "]}")->str, -1, NULL);
}

static void move_object(TarnGraph *graph)
{
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_autoptr(TarnObjects) start = tarn_objects_of(tarn_graph_find(graph, "it"));
    g_hash_table_add(selection, g_strdup("o11003"));
    tarn_edit_move_objects(graph, "it", start, selection,
                           &(TarnObjectMove){.shift = vector(3, 2, 0)}, NULL);
}

static bool evaluate_all(Bench *bench, GError **error)
{
    TarnPortName ports[1 + RASTERS] = {{"height"}};
    for (int i = 0; i < RASTERS; i++) {
        g_autofree char *id = g_strdup_printf("m%d", i);
        ports[1 + i].node = g_intern_string(id);
    }
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, ports, 1 + RASTERS, bench->grid, error);
    return recipe && tarn_engine_run(bench->engine, recipe, &(TarnRequest){0}, error);
}

const BenchCase bench_stamps_cases[] = {
    {"22k objects, height and 39 masks", BENCH_COLD, 4097, 250, .graph = level,
     .run = evaluate_all},
    {"22k objects, one moved, height and 39 masks", BENCH_EDIT, 4097, 16, .graph = level,
     .edit = move_object, .run = evaluate_all},
    {"22k objects, one moved, height", BENCH_EDIT, 4097, 16, .graph = level, .edit = move_object},
    {0},
};
