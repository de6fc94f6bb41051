/* Making graphs and evaluating them. */
#include "tests/support.h"

#include "core/document/json_form.h"

static TarnEngine *engine;

TarnEngine *test_engine(void)
{
    g_autoptr(GError) error = NULL;
    if (!engine)
        engine = tarn_engine_new(&(TarnGpuOptions){.budget_bytes = (uint64_t)512 << 20}, &error);
    assert_no_error(error);
    return engine;
}

TarnGraph *test_graph(double east_m, double north_m, const char *nodes_format, ...)
{
    va_list arguments;
    va_start(arguments, nodes_format);
    g_autofree char *nodes = g_strdup_vprintf(nodes_format, arguments);
    va_end(arguments);
    g_autofree char *json =
        g_strdup_printf("{\"tarn\": 1, \"world\": {\"size_m\": [%.17g, %.17g]}, \"nodes\": [%s]}",
                        east_m, north_m, nodes);
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = tarn_json_form_parse(json, -1, &error);
    assert_no_error(error);
    return tarn_graph_seal(graph);
}

void test_replace(TarnGraph **graph, TarnGraph *draft)
{
    tarn_graph_unref(*graph);
    *graph = tarn_graph_seal(draft);
}

void test_set(TarnGraph **graph, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *assignment = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GError) error = NULL;
    TarnGraph *copy = tarn_graph_copy(*graph);
    tarn_edit_assign(copy, assignment, &error);
    assert_no_error(error);
    test_replace(graph, copy);
}

TestField *test_try_evaluate(TarnEngine *on, const TarnGraph *graph, const char *port,
                             TarnGrid grid, TarnRequest request, GError **error)
{
    g_auto(GStrv) name = g_strsplit(port, ".", 2);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &(TarnPortName){name[0], name[1]}, 1, grid, error);
    if (!recipe)
        return NULL;
    g_autoptr(TestField) field = g_new(TestField, 1);
    *field = (TestField){
        tarn_rect_is_empty(request.rect) ? grid
                                         : (TarnGrid){request.rect.width, request.rect.height},
        {tarn_world_step_m(&graph->world, grid, 0), tarn_world_step_m(&graph->world, grid, 1)},
        (int)recipe->targets->len};
    field->samples = g_new0(float, test_count(field));
    float *planes[4];
    for (int i = 0; i < field->planes; i++)
        planes[i] = field->samples + (size_t)i * tarn_grid_count(field->grid);
    request.results = planes;
    return tarn_engine_run(on, recipe, &request, error) ? g_steal_pointer(&field) : NULL;
}

TestField *test_request(const TarnGraph *graph, const char *port, TarnGrid grid,
                        TarnRequest request)
{
    g_autoptr(GError) error = NULL;
    TestField *field = test_try_evaluate(test_engine(), graph, port, grid, request, &error);
    if (!field)
        test_fail("%s", error->message);
    return field;
}

TestField *test_evaluate(const TarnGraph *graph, const char *port, int width, int height)
{
    return test_request(graph, port, (TarnGrid){width, height}, (TarnRequest){0});
}

void test_assert_fresh(const TarnGraph *graph, const char *port, const TestField *field)
{
    tarn_engine_clear_cache(test_engine());
    g_autoptr(TestField) fresh = test_request(graph, port, field->grid, (TarnRequest){0});
    if (!test_identical(field, fresh))
        test_fail("%s differs from its result with nothing cached", port);
}

void test_assert_same_in_tiles(const TarnGraph *graph, const char *port, TarnGrid grid, int tile)
{
    g_autoptr(TestField) whole = test_request(graph, port, grid, (TarnRequest){0});
    tarn_engine_clear_cache(test_engine());
    g_autoptr(TestField) tiled = test_request(graph, port, grid, (TarnRequest){.tile = tile});
    if (!test_identical(whole, tiled))
        test_fail("%s differs in tiles of %d", port, tile);
}

void test_assert_fault(const TarnGraph *graph, const char *port, TarnGrid grid, const char *words)
{
    g_autoptr(GError) error = NULL;
    assert_null(test_try_evaluate(test_engine(), graph, port, grid, (TarnRequest){0}, &error));
    test_assert_contains(error->message, words);
}

TarnResource *test_try_fetch(const TarnGraph *graph, const char *port, GError **error)
{
    g_auto(GStrv) name = g_strsplit(port, ".", 2);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    return tarn_engine_fetch(test_engine(), snapshot, (TarnPortName){name[0], name[1]},
                             &(TarnRequest){0}, error);
}

TarnResource *test_fetch(const TarnGraph *graph, const char *port)
{
    g_autoptr(GError) error = NULL;
    TarnResource *product = test_try_fetch(graph, port, &error);
    if (!product)
        test_fail("%s", error->message);
    return product;
}

void test_assert_fetch_fault(const TarnGraph *graph, const char *port, const char *words)
{
    g_autoptr(GError) error = NULL;
    assert_null(test_try_fetch(graph, port, &error));
    test_assert_contains(error->message, words);
}
