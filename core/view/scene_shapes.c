#include "core/view/scene_shapes.h"

#include "core/graph/analysis.h"

static void clear_shapes(void *data)
{
    g_clear_pointer(&((TarnSceneShapes *)data)->product, tarn_resource_unref);
}

static GArray *new_list(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(TarnSceneShapes));
    g_array_set_clear_func(list, clear_shapes);
    return list;
}

static bool gives_points(const TarnGraph *graph, const TarnNode *node, const char *port)
{
    return tarn_graph_output_type(graph, node->id, port) == TARN_DATA_POINTS;
}

/* Marks, with a bit for each output, the points that a node takes in and gives out anew. */
static void mark_worked_on(const TarnGraph *graph, const TarnNode *reader, uint32_t *worked_on)
{
    for (guint i = 0; gives_points(graph, reader, NULL) && i < reader->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(reader, i);
        int source = tarn_graph_index(graph, link->from);
        if (g_str_equal(link->port, "in") || tarn_data_type_follows(reader->type->outputs[0].type))
            worked_on[source] |=
                1U << tarn_type_output_index(tarn_graph_at(graph, source)->type, link->from_port);
    }
}

GArray *tarn_scene_shapes_choose(const TarnSnapshot *snapshot, const GPtrArray *nodes)
{
    const TarnGraph *graph = snapshot->graph;
    int count = tarn_graph_count(graph);
    g_autofree bool *wanted = g_new0(bool, (size_t)count + 1);
    g_autofree uint32_t *worked_on = g_new0(uint32_t, (size_t)count + 1);
    for (guint i = 0; i < nodes->len; i++)
        if (tarn_graph_find(graph, nodes->pdata[i]))
            wanted[tarn_graph_index(graph, nodes->pdata[i])] = true;

    GArray *chosen = new_list();
    for (int place = count; place-- > 0;) {
        int index = graph->analysis->order[place];
        const TarnNode *node = tarn_graph_at(graph, index);
        if (!wanted[index] || snapshot->states[index].blocker >= 0)
            continue;
        bool bypassed = tarn_node_is_bypassed(node);
        for (guint i = 0; i < node->links->len; i++)
            if (!bypassed || g_str_equal(tarn_node_link_at(node, i)->port, "in"))
                wanted[tarn_graph_index(graph, tarn_node_link_at(node, i)->from)] = true;
        mark_worked_on(graph, node, worked_on);
        for (int k = 0; k < node->type->output_count; k++) {
            TarnSceneShapes shapes = {{node->id, g_intern_string(node->type->outputs[k].key)}};
            shapes.drawn =
                gives_points(graph, node, shapes.port.port) && !(worked_on[index] >> k & 1);
            if (tarn_data_type_is_vector(tarn_graph_output_type(graph, node->id, shapes.port.port)))
                g_array_append_val(chosen, shapes);
        }
    }
    return chosen;
}

static TarnRecipe *recipe_of(const TarnSnapshot *snapshot, const GArray *chosen, TarnEngine *engine,
                             bool *stale)
{
    g_autofree TarnPortName *ports = g_new(TarnPortName, chosen->len);
    for (guint i = 0; i < chosen->len; i++)
        ports[i] = g_array_index(chosen, TarnSceneShapes, i).port;
    TarnGrid grid = snapshot->graph->world.samples;
    return stale ? tarn_engine_hasty_recipe(engine, snapshot, ports, (int)chosen->len, grid, stale)
                 : tarn_recipe_new(snapshot, ports, (int)chosen->len, grid, NULL);
}

GArray *tarn_scene_shapes_fetch(const TarnSnapshot *snapshot, const GArray *chosen,
                                TarnEngine *engine, const TarnRequest *options, bool *stale,
                                GError **error)
{
    g_autoptr(GArray) fetched = new_list();
    g_autoptr(TarnRecipe) recipe = chosen->len ? recipe_of(snapshot, chosen, engine, stale) : NULL;
    if (!recipe)
        return g_steal_pointer(&fetched);
    g_autofree TarnResource **products = g_new0(TarnResource *, chosen->len);
    TarnRequest request = *options;
    request.tile = 0;
    request.products = products;
    bool done = tarn_engine_run(engine, recipe, &request, error);
    g_array_append_vals(fetched, chosen->data, chosen->len);
    for (guint i = 0; i < chosen->len; i++) {
        TarnSceneShapes *shapes = &g_array_index(fetched, TarnSceneShapes, i);
        shapes->product = products[i];
        for (guint k = 0; k < i && shapes->drawn; k++) /* two outputs may pass on the same */
            shapes->drawn =
                products[k] != products[i] || !g_array_index(fetched, TarnSceneShapes, k).drawn;
    }
    return done ? g_steal_pointer(&fetched) : NULL;
}

void tarn_scene_shapes_add_cached(const TarnSnapshot *snapshot, const GArray *chosen,
                                  TarnEngine *engine, bool *stale, GArray *ready)
{
    g_autoptr(TarnRecipe) recipe = chosen->len ? recipe_of(snapshot, chosen, engine, stale) : NULL;
    for (guint i = 0; recipe && i < chosen->len; i++) {
        g_autoptr(GArray) target = g_array_new(FALSE, FALSE, sizeof(TarnPlane));
        TarnRecipe one = *recipe;
        one.targets = g_array_append_vals(target, &g_array_index(recipe->targets, TarnPlane, i), 1);
        if (tarn_engine_estimate(engine, &one) == 0)
            g_array_append_vals(ready, &g_array_index(chosen, TarnSceneShapes, i), 1);
    }
}

bool tarn_scene_shapes_equal(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < a->len && a->len == b->len; i++) {
        const TarnSceneShapes *mine = &g_array_index(a, TarnSceneShapes, i);
        const TarnSceneShapes *theirs = &g_array_index(b, TarnSceneShapes, i);
        if (mine->port.node != theirs->port.node || mine->drawn != theirs->drawn ||
            !tarn_key_equal(&mine->product->digest, &theirs->product->digest))
            return false;
    }
    return a->len == b->len;
}
