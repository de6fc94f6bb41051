/* Every sample builds, and every biome dresses a terrain. */
#include "tests/support.h"

#include "core/build/build.h"
#include "core/document/project.h"
#include "core/layers/edit.h"

static GPtrArray *list_projects(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *place = g_build_filename(g_getenv("TARN_SOURCE"), folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(place, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, ".tarn.json"))
            g_ptr_array_add(paths, g_build_filename(place, name, NULL));
    assert_true(paths->len >= 3);
    return paths;
}

static void assert_builds(const TarnGraph *graph)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        assert_null(snapshot->states[i].problem);
    g_autoptr(TarnGraph) small = tarn_graph_copy(graph);
    small->world.samples = tarn_world_grid(&graph->world, 129);
    for (int i = 0; i < tarn_graph_count(graph); i++) /* whole forests take long to write */
        if (g_str_equal(tarn_graph_at(graph, i)->type_key, "scatter"))
            tarn_edit_set_param(small, tarn_graph_at(graph, i)->id, "amount",
                                tarn_value_number(0.01), NULL);
    g_autoptr(TarnBuild) build = tarn_build_begin(tarn_graph_seal(small), shelf,
                                                  &(TarnBuildOrder){.folder = "built"}, &error);
    while (!error && !tarn_build_manifest(build))
        tarn_build_step(build, test_engine(), &(TarnRequest){0}, &error);
    assert_no_error(error);
    GVariant *height = tarn_object_get(tarn_build_manifest(build), "height");
    assert_between(tarn_value_as_number(tarn_object_get(height, "max_m")) -
                       tarn_value_as_number(tarn_object_get(height, "min_m")),
                   30, 4000);
    g_autoptr(TestField) colour =
        test_evaluate(graph, tarn_graph_raster(graph, TARN_RASTER_COLOUR)->id, 129, 129);
    colour->planes = 1;
    assert_true(test_summary(colour).deviation > 0.01);
}

static void each_sample_builds(void **state)
{
    g_autoptr(GPtrArray) paths = list_projects("projects");
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(TarnGraph) graph = tarn_project_read(paths->pdata[i], &error);
        assert_no_error(error);
        assert_builds(graph);
    }
}

static void each_biome_replaces_the_colour_and_keeps_the_land(void **state)
{
    g_autoptr(GPtrArray) paths = list_projects("projects/biomes");
    g_autoptr(TarnGraph) graph =
        test_graph(4096, 4096,
                   JSON({"id": "land", "type": "noise"}, {"id": "ground", "type": "output", "inputs": {"in": "land"}}));
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(TarnGraph) biome = tarn_project_read(paths->pdata[i], NULL);
        TarnGraph *dressed = tarn_graph_copy(graph);
        tarn_layers_apply_stacks(dressed, biome);
        test_replace(&graph, dressed);
        int colours = 0;
        for (int k = 0; k < tarn_graph_count(graph); k++)
            colours += tarn_node_is_raster(tarn_graph_at(graph, k), TARN_RASTER_COLOUR);
        assert_int_equal(colours, 1);
        assert_string_equal(tarn_node_link(tarn_graph_find(graph, "ground"), "in")->from, "land");
        assert_builds(graph);
    }
}

/* One bunker's corner of the course, at the size of a build. */
static void the_golf_courses_bunkers_have_their_lips(void **state)
{
    g_autofree char *path =
        g_build_filename(g_getenv("TARN_SOURCE"), "projects/golf-course.tarn.json", NULL);
    g_autoptr(TarnGraph) graph = tarn_project_read(path, NULL);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(
        snapshot, (TarnPortName[]){{"raised"}, {"height"}}, 2, graph->world.samples, NULL);
    TarnRect rect =
        tarn_rect_of_box(&graph->world, recipe->grid, (TarnBox){{310, 152}, {346, 168}});
    size_t count = tarn_rect_count(rect);
    g_autofree float *before = g_new(float, 2 * count);
    float *planes[] = {before, before + count};
    assert_true(tarn_engine_run(test_engine(), recipe, &(TarnRequest){rect, planes}, NULL));
    double lip_m = 0;
    double floor_m = 0;
    for (size_t i = 0; i < count; i++) {
        lip_m = MAX(lip_m, planes[1][i] - before[i]);
        floor_m = MIN(floor_m, planes[1][i] - before[i]);
    }
    assert_near(lip_m, 0.15, 0.002);
    assert_near(floor_m, -0.6, 0.002);
}

static void a_scaled_world_has_the_same_heights(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(8192, 8192,
                   JSON({"id": "land", "type": "noise"},
                                                            {"id": "peak", "type": "mountain", "inputs": {"in": "land"}},
                                                            {"id": "soft", "type": "blur", "inputs": {"in": "peak"}}));
    g_autoptr(TarnGraph) scaled = tarn_graph_copy(graph);
    assert_true(tarn_edit_scale_world(scaled, (double[]){2048, 2048}, NULL));
    g_autoptr(TestField) before = test_evaluate(graph, "soft", 129, 129);
    g_autoptr(TestField) after = test_evaluate(tarn_graph_seal(scaled), "soft", 129, 129);
    g_autoptr(TestField) difference = test_difference(before, after);
    assert_near(test_summary(difference).rms, 0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_builds),
        cmocka_unit_test(each_biome_replaces_the_colour_and_keeps_the_land),
        cmocka_unit_test(the_golf_courses_bunkers_have_their_lips),
        cmocka_unit_test(a_scaled_world_has_the_same_heights)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
