/* The small pictures of a wish: each node's thumbnail, and the values that the inspector probes. */
#include "core/view/worker.h"

#include "core/geometry/bezier.h"
#include "core/graph/analysis.h"

enum { SMALL_SIZE = 129 };

static const double quick_ms = 250;

typedef struct {
    const TarnWorld *world;
    TarnGrid grid;
    float *samples;
} Sketch;

static void dot(const Sketch *sketch, double x, double y)
{
    TarnRect rect = tarn_rect_of_box(sketch->world, sketch->grid, tarn_box_around(x, y, 0));
    for (int row = rect.y; row < rect.y + rect.height; row++)
        for (int column = rect.x; column < rect.x + rect.width; column++)
            sketch->samples[row * sketch->grid.width + column] = 1;
}

static void fill(const Sketch *sketch, const TarnShapes *areas, const TarnFeature *area)
{
    TarnRect rect = tarn_rect_of_box(sketch->world, sketch->grid, area->bounds);
    for (size_t i = 0; i < tarn_rect_count(rect); i++) {
        TarnRect sample = tarn_rect_tile(rect, (TarnGrid){1, 1}, i);
        TarnBox place = tarn_box_of_rect(sketch->world, sketch->grid, sample);
        if (tarn_rect_count(rect) <= 4 ||
            tarn_area_contains(areas, area, place.low[0], place.low[1]))
            sketch->samples[sample.y * sketch->grid.width + sample.x] = 1;
    }
}

/* A mask of where the shapes lie. */
static float *sketch_shapes(const TarnShapes *shapes, const TarnWorld *world, TarnGrid grid)
{
    Sketch sketch = {world, grid, g_new0(float, tarn_grid_count(grid))};
    for (guint i = 0; i < shapes->features->len; i++) {
        const TarnFeature *feature = tarn_shapes_feature(shapes, i);
        if (shapes->type == TARN_DATA_AREAS) {
            fill(&sketch, shapes, feature);
            continue;
        }
        g_autoptr(GArray) stations = tarn_path_stations(
            tarn_path_knots(shapes, feature), feature->count, tarn_world_step_m(world, grid, 0));
        for (guint k = 0; k < stations->len; k++)
            dot(&sketch, g_array_index(stations, TarnStation, k).at[0],
                g_array_index(stations, TarnStation, k).at[1]);
    }
    for (guint i = 0; i < shapes->instances->len; i++)
        dot(&sketch, tarn_shapes_instance(shapes, i)->at[0],
            tarn_shapes_instance(shapes, i)->at[1]);
    return sketch.samples;
}

/* NULL if it is cancelled or fails; the scene has told of any failure that matters. */
static GPtrArray *evaluate_small(Worker *worker, const TarnRecipe *recipe)
{
    g_autoptr(TarnResource) product = NULL;
    g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recipe->targets->len; i++)
        g_ptr_array_add(planes, g_new(float, tarn_grid_count(recipe->grid)));
    TarnRequest request = worker_request(worker);
    request.results = (float **)planes->pdata;
    request.products = &product;
    if (!tarn_engine_run(worker->engine, recipe, &request, NULL))
        return NULL;
    if (product) {
        g_free(planes->pdata[0]);
        planes->pdata[0] =
            sketch_shapes(product->data, &recipe->snapshot->graph->world, recipe->grid);
    }
    return g_steal_pointer(&planes);
}

static void show_probe(Worker *worker, const TarnSnapshot *snapshot, TarnPortName port)
{
    TarnGrid grid = worker->scene->height->grid;
    g_autoptr(TarnRecipe) recipe =
        port.node ? tarn_recipe_new(snapshot, &port, 1, grid, NULL) : NULL;
    /* Slopes change with the size, so take the scene's if that is quick. */
    if (recipe && (tarn_grid_longer(grid) > 2049 ||
                   tarn_engine_estimate(worker->engine, recipe) > quick_ms * worker->work_per_ms)) {
        tarn_recipe_free(recipe);
        recipe = tarn_recipe_new(snapshot, &port, 1,
                                 tarn_world_grid(&snapshot->graph->world, SMALL_SIZE), NULL);
    }
    g_autoptr(GPtrArray) planes = recipe ? evaluate_small(worker, recipe) : NULL;
    if (!planes)
        return;
    TarnPicture *picture =
        tarn_picture_new((TarnKey){0}, recipe->grid, tarn_grid_rect(recipe->grid));
    tarn_picture_take_values(picture, g_steal_pointer(&planes->pdata[0]));
    worker_send(worker, (TarnEvent){TARN_EVENT_PROBE, .node = port.node, .picture = picture});
}

static void paint_thumbnail(TarnPicture *picture, const TarnWorld *world, TarnMeaning meaning,
                            float **planes, int count)
{
    if (count > 1) {
        tarn_picture_pack(picture, planes, count);
        return;
    }
    tarn_picture_take_values(picture, g_steal_pointer(&planes[0]));
    if (meaning == TARN_MEANS_HEIGHT)
        picture->rgba = tarn_picture_shade(picture, world, NULL);
    else
        tarn_picture_paint_grey(picture, meaning);
}

static void show_thumbnail(Worker *worker, const TarnSnapshot *snapshot, const TarnLayers *layers,
                           const char *id)
{
    const TarnWorld *world = &snapshot->graph->world;
    TarnPortName port = {id};
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &port, 1, tarn_world_grid(world, SMALL_SIZE), NULL);
    if (!recipe) {
        g_hash_table_remove(worker->thumbnail_keys, id);
        return;
    }
    TarnMeaning meaning =
        tarn_data_type_is_vector(tarn_graph_output_type(snapshot->graph, id, NULL))
            ? TARN_MEANS_MASK
            : tarn_view_meaning(layers, port);
    TarnKey key = tarn_key_add(tarn_recipe_key(recipe), &meaning, sizeof meaning);
    const TarnKey *sent = g_hash_table_lookup(worker->thumbnail_keys, id);
    if (sent && tarn_key_equal(sent, &key))
        return;
    g_autoptr(GPtrArray) planes = evaluate_small(worker, recipe);
    if (!planes)
        return;
    TarnPicture *picture = tarn_picture_new(key, recipe->grid, tarn_grid_rect(recipe->grid));
    paint_thumbnail(picture, world, meaning, (float **)planes->pdata, (int)planes->len);
    g_hash_table_insert(worker->thumbnail_keys, (char *)id, g_memdup2(&key, sizeof key));
    worker_send(worker, (TarnEvent){TARN_EVENT_THUMBNAIL, .node = id, .picture = picture});
}

void worker_show_thumbnails(Worker *worker, const Posting *posting, const TarnSnapshot *snapshot,
                            const TarnLayers *layers)
{
    const TarnGraph *graph = posting->graph;
    show_probe(worker, snapshot, posting->wish.probe);
    for (int i = 0; i < tarn_graph_count(graph) && !worker_is_overtaken(worker, 0); i++)
        show_thumbnail(worker, snapshot, layers,
                       tarn_graph_at(graph, graph->analysis->order[i])->id);
}
