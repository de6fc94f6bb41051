/* Filters with a long reach work on a coarser level, so that a tile's halo stays bounded. */
#include "tests/library/library.h"

#include "core/eval/recipe.h"

static const char *const cases[][2] = {
    {"warp", JSON({"distance_m": 4000, "feature_m": 9000})},
     {"fault", JSON({"slip_m": 8000, "center": [4096, 20], "angle_deg": 90})},
      {"smear", JSON({"length_m": 2000})}, {"smear", JSON({"length_m": 2000, "along": "downhill"})},
                                            {"grow", JSON({"radius_m": 1000})},
                                             {"grow", JSON({"radius_m": 1000, "mode": "open"})},
                                              {"median", JSON({"radius_m": 1000})},
};

/* The most samples of any one stage that a tile in the middle needs. */
static size_t largest_need(const TarnGraph *graph, TarnGrid grid, int tile)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(snapshot, &(TarnPortName){"it"}, 1, grid, NULL);
    g_autofree TarnRect *needs = g_new0(TarnRect, recipe->stages->len);
    int last = tarn_recipe_target(recipe, 0).stage;
    needs[last] = (TarnRect){grid.width / 2, grid.height / 2, tile, tile};
    size_t most = 0;
    for (int i = last; i > 0; i--) {
        const TarnStage *stage = tarn_recipe_stage(recipe, i);
        most = MAX(most, tarn_rect_count(needs[i]));
        for (int k = 0; k < stage->input_count && !tarn_rect_is_empty(needs[i]); k++) {
            const TarnStageInput *input = &stage->spec.inputs[k];
            TarnGrid from = tarn_recipe_stage(recipe, input->plane.stage)->spec.grid;
            needs[input->plane.stage] = tarn_rect_union(
                needs[input->plane.stage],
                tarn_footprint_needs(&input->footprint, needs[i], stage->spec.grid, from));
        }
    }
    return most;
}

static void a_tile_of_a_huge_build_needs_little(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = graph_over(rolling, "in", cases[i][0], cases[i][1]);
        double side = sqrt((double)largest_need(graph, (TarnGrid){32769, 32769}, 512));
        assert_between(side, 512, 512 + 2 * 1024 + 8);
    }
}

/* In a strip of a world, 1025 samples are worked on as they are, and 4097 on a level. */
static void a_level_keeps_the_look_and_tiles_alike(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph =
            test_graph(WORLD_M, 64,
                       JSON({"id": "ground", "type": "_surface", "params": {"which": %d}},
                 {"id": "it", "type": "%s", "params": %s, "inputs": {"in": "ground"}}),
                              test_surface(rolling), cases[i][0], cases[i][1]);
        g_autoptr(TestField) preview = test_evaluate(graph, "it", 1025, 9);
        g_autoptr(TestField) build = test_evaluate(graph, "it", 4097, 33);
        assert_near(mean_difference(preview, build), 0, 0.01 * test_summary(preview).deviation);
        test_assert_same_in_tiles(graph, "it", (TarnGrid){4097, 33}, 1500);
    }
}

static double rippled_ramp(double x, double y)
{
    return 0.3 * x + sin(x * G_PI / 4);
}

static double step_at_1001(double x, double y)
{
    return x > 1001;
}

static TestField *pushed_far_east(TestSurface surface)
{
    g_autoptr(TarnGraph) graph = test_graph(
        WORLD_M, 64,
        "{\"id\": \"ground\", \"type\": \"_surface\", \"params\": {\"which\": %d}}, %s",
        test_surface(surface),
        JSON({"id": "it", "type": "warp", "inputs": {"in": "ground"}, "params": {"by": "field", "distance_m": 4000}}));
    return test_evaluate(graph, "it", 4097, 33);
}

/* The push is a whole number of ripples, so they end up where they were. */
static void a_long_warp_keeps_fine_detail_but_no_old_outline(void **state)
{
    g_autoptr(TestField) ground = pushed_far_east(rippled_ramp);
    g_autoptr(TestField) mask = pushed_far_east(step_at_1001);
    for (int x = 5000; x < 5016; x += 2)
        assert_near(test_at_m(ground, x, 32), rippled_ramp(x - 4000, 32), 0.01);
    for (int x = 980; x < 1020; x += 2)
        assert_near(test_at_m(mask, x, 32), 0, 1e-6);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_of_a_huge_build_needs_little),
        cmocka_unit_test(a_level_keeps_the_look_and_tiles_alike),
        cmocka_unit_test(a_long_warp_keeps_fine_detail_but_no_old_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
