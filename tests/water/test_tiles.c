/* Tiles in the middle of a grid so large that no halo reaches its edge, which would hide a halo
 * that is too small. */
#include "tests/water/scenes.h"

static const char *const types[] = {"erosion",    "gullies", "thermal", "strata", "snow",
                                    "dunes",      "fill",    "lakes",   "flow",   "wetness",
                                    "watersheds", "water",   "coast",   "river"};

static void test_type(void **state)
{
    static const TarnGrid grid = {300, 300};
    static const TarnRect middle = {131, 120, 40, 51};
    const TarnNodeType *type = tarn_registry_find(*state, 0);
    g_autoptr(TarnGraph) graph =
        on_mountains(7, type->key, tarn_type_param(type, "grid") ? JSON({"grid": 76}) : "{}");
    test_set(&graph, "land.height_m=3000");
    test_set(&graph, "land.base_m=-1000");
    for (const TarnPort *port = type->outputs; port->key; port++) {
        if (port->type == TARN_DATA_PATHS)
            continue;
        g_autofree char *name = g_strconcat("it.", port->key, NULL);
        g_autoptr(GError) error = NULL;
        tarn_engine_clear_cache(test_engine());
        g_autoptr(TestField) tile = test_try_evaluate(test_engine(), graph, name, grid,
                                                      (TarnRequest){.rect = middle}, &error);
        assert_no_error(error);
        tarn_engine_clear_cache(test_engine());
        g_autoptr(TestField) whole = square(graph, name, grid.width);
        for (int plane = 0; plane < whole->planes; plane++)
            for (int y = 0; y < middle.height; y++)
                for (int x = 0; x < middle.width; x++)
                    assert_near(test_at(tile, x, plane * middle.height + y),
                                test_at(whole, middle.x + x, plane * grid.height + middle.y + y),
                                0);
    }
}

int main(void)
{
    test_init();
    struct CMUnitTest tests[G_N_ELEMENTS(types)];
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        tests[i] = (struct CMUnitTest){types[i], test_type, .initial_state = (void *)types[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
