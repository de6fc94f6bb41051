/* What a stage needs, against how far a change spreads, on seeded random cases. */
#include "tests/core/seeded.h"

static TarnRect any_rect(TarnGrid grid)
{
    TarnRect rect = {below(grid.width), below(grid.height), 1 + below(4), 1 + below(4)};
    return tarn_rect_intersect(rect, tarn_grid_rect(grid));
}

static void test_footprints_spread_to_all_that_needs_them(void **state)
{
    FOR_EACH_SEED(400)
    {
        TarnGrid input = {2 + below(40), 2 + below(40)};
        TarnGrid output = below(2) ? input : (TarnGrid){2 + below(40), 2 + below(40)};
        TarnFootprint footprints[] = {
            {0}, tarn_footprint_local(below(5), below(5)), tarn_footprint_global()};
        const TarnFootprint *footprint = &PICK(footprints);
        TarnRect changed = any_rect(input);
        TarnRect spread = tarn_footprint_spreads(footprint, changed, output, input);
        assert_true(tarn_rect_contains(tarn_grid_rect(output), spread));
        for (int i = 0; i < output.width * output.height; i++) {
            TarnRect one = {i % output.width, i / output.width, 1, 1};
            TarnRect needs = tarn_footprint_needs(footprint, one, output, input);
            bool reads = !tarn_rect_is_empty(tarn_rect_intersect(needs, changed));
            assert_true(tarn_rect_contains(tarn_grid_rect(input), needs));
            if (reads || tarn_grid_equal(input, output))
                assert_int_equal(tarn_rect_contains(spread, one), reads);
        }
    }
}

static double spike_m[2];

static double level(double x, double y)
{
    return 0;
}

static double spiked(double x, double y)
{
    return hypot(x - spike_m[0], y - spike_m[1]) < 1 ? 1000 : 0;
}

static TarnRect spread_from_first_stage(const TarnRecipe *recipe, TarnRect rect)
{
    g_autofree TarnRect *reached = g_new0(TarnRect, recipe->stages->len);
    reached[1] = rect;
    for (int i = 2; i < (int)recipe->stages->len; i++) {
        const TarnStage *reader = tarn_recipe_stage(recipe, i);
        for (int k = 0; k < reader->input_count; k++) {
            const TarnStageInput *input = &reader->spec.inputs[k];
            TarnGrid grid = tarn_recipe_stage(recipe, input->plane.stage)->spec.grid;
            if (!tarn_rect_is_empty(reached[input->plane.stage]))
                reached[i] =
                    tarn_rect_union(reached[i], tarn_footprint_spreads(&input->footprint,
                                                                       reached[input->plane.stage],
                                                                       reader->spec.grid, grid));
        }
    }
    return reached[tarn_recipe_target(recipe, 0).stage];
}

static void test_a_change_stays_within_its_spread(void **state)
{
    static const TarnGrid grid = {129, 97};
    FOR_EACH_SEED(12)
    {
        TarnRect changed = {below(grid.width), below(grid.height), 1, 1};
        spike_m[0] = changed.x * 10;
        spike_m[1] = (grid.height - 1 - changed.y) * 10;
        g_autoptr(TarnGraph) graph = test_graph(
            1280, 960,
            JSON(
            {"id": "ground", "type": "_surface", "params": {"which": %d}},
            {"id": "soft", "type": "blur", "inputs": {"in": "ground"}, "params": {"radius_m": %d}},
            {"id": "steep", "type": "slope", "inputs": {"terrain": "soft"}}),
                                test_surface(level), 10 + below(150));
        g_autoptr(TestField) before =
            test_evaluate(graph, "steep.degrees", grid.width, grid.height);
        test_set(&graph, "ground.which=%d", test_surface(spiked));
        g_autoptr(TestField) after = test_evaluate(graph, "steep.degrees", grid.width, grid.height);
        tarn_engine_clear_cache(test_engine());
        assert_false(test_identical(before, after));

        g_autoptr(TarnShelf) shelf = tarn_shelf_new();
        g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
        g_autoptr(TarnRecipe) recipe =
            tarn_recipe_new(snapshot, &(TarnPortName){"steep", "degrees"}, 1, grid, NULL);
        assert_string_equal(tarn_recipe_stage(recipe, 1)->spec.name, "surface");
        TarnRect spread = spread_from_first_stage(recipe, changed);
        assert_true(spread.width < 80 && spread.height < 80);
        for (int row = 0; row < grid.height; row++)
            for (int column = 0; column < grid.width; column++)
                if (!tarn_rect_contains(spread, (TarnRect){column, row, 1, 1}))
                    assert_near(test_at(after, column, row), test_at(before, column, row), 0);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_footprints_spread_to_all_that_needs_them),
        cmocka_unit_test(test_a_change_stays_within_its_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
