#include "core/paint/freeze.h"

#include "core/graph/analysis.h"
#include "core/graph/structure.h"
#include "core/layers/edit.h"
#include "core/paint/tiles.h"

bool tarn_port_can_freeze(const TarnGraph *sealed, TarnPortName port)
{
    const TarnNode *node = tarn_graph_find(sealed, port.node);
    return node && node->type && node->type->output_count &&
           tarn_type_output_index(node->type, port.port) >= 0 &&
           !tarn_data_type_is_vector(tarn_graph_output_type(sealed, port.node, port.port));
}

GPtrArray *tarn_grounds_compute(const TarnGraph *sealed, TarnPortName port, TarnGrid grid,
                                TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options,
                                GError **error)
{
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(sealed, shelf);
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(snapshot, &port, 1, grid, error);
    if (!recipe)
        return NULL;
    if (!tarn_port_can_freeze(sealed, port)) {
        tarn_fail(error, _("%s gives shapes, and paint holds only fields and colours."), port.node);
        return NULL;
    }
    g_autoptr(GPtrArray) grounds = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_ground_free);
    float *planes[4];
    for (guint i = 0; i < recipe->targets->len; i++) {
        planes[i] = g_new(float, tarn_grid_count(grid));
        g_ptr_array_add(grounds, tarn_ground_new(&sealed->world, grid, planes[i]));
    }
    TarnRequest request = *options;
    request.results = planes;
    return tarn_engine_run(engine, recipe, &request, error) ? g_steal_pointer(&grounds) : NULL;
}

/* Stretches the paint's metres a little, so that one level's cells are the grid's. */
static int fit_cells(TarnGraph *graph, const char *id, const TarnGround *ground)
{
    int octaves = (int)CLAMP(round(log2(ground->step_m[0])), -METRE_LEVEL,
                             TARN_PAINT_LEVELS - 1 - METRE_LEVEL);
    double span_m[] = {ldexp(ground->step_m[0], -octaves) * TARN_PAINT_SPAN,
                       ldexp(ground->step_m[1], -octaves) * TARN_PAINT_SPAN};
    tarn_node_put_param(tarn_graph_change(graph, id), "span_m", tarn_value_numbers(span_m, 2));
    return octaves + METRE_LEVEL;
}

static float sample_of(const TarnGround *ground, int x, int y)
{
    size_t row = (size_t)MAX(ground->grid.height - 1 - y, 0);
    float value =
        ground->samples[row * (size_t)ground->grid.width + (size_t)MIN(x, ground->grid.width - 1)];
    return fabsf(value) < 1e30f ? value : 0;
}

/* With one more cell to the east and north, which the samples near the edge read. */
static void copy_grounds(TarnPaint *paint, int level, const GPtrArray *grounds)
{
    TarnGrid grid = ((TarnGround *)grounds->pdata[0])->grid;
    size_t values = (size_t)tarn_paint_channels(paint) - 1;
    for (int y = 0; y <= grid.height; y++)
        for (int x = 0; x <= grid.width; x++) {
            float *cell = tarn_paint_change(paint, level, x, y);
            float coverage = values > 1 ? sample_of(grounds->pdata[3], x, y) : 1;
            for (size_t c = 0; c < values; c++)
                cell[c * TARN_TILE_AREA] = coverage * sample_of(grounds->pdata[c], x, y);
            cell[values * TARN_TILE_AREA] = coverage;
        }
}

TarnNode *tarn_freeze_compute(const TarnGraph *sealed, TarnPortName port, TarnGrid grid,
                              const char *const type_keys[2], TarnEngine *engine, TarnShelf *shelf,
                              const TarnRequest *options, GError **error)
{
    g_autoptr(GPtrArray) grounds =
        tarn_grounds_compute(sealed, port, grid, engine, shelf, options, error);
    g_autoptr(TarnGraph) blank = tarn_graph_new();
    const char *id =
        grounds ? tarn_edit_add_node(blank, type_keys[grounds->len > 1], NULL, error) : NULL;
    if (!id)
        return NULL;
    int level = fit_cells(blank, id, grounds->pdata[0]);
    g_autoptr(TarnPaint) paint = tarn_paint_new(tarn_graph_find(tarn_graph_seal(blank), id));
    copy_grounds(paint, level, grounds);
    g_autoptr(TarnGraph) painted = tarn_graph_copy(blank);
    tarn_edit_put_paint(painted, id, paint);
    return tarn_node_ref(tarn_graph_find(tarn_graph_seal(painted), id));
}

static void move_readers(TarnGraph *graph, TarnPortName port, const char *id)
{
    const TarnNodeType *type = tarn_graph_find(graph, port.node)->type;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        g_autoptr(TarnNode) reader = tarn_node_clone(tarn_graph_at(graph, i));
        for (guint k = 0; k < reader->links->len && reader->id != id; k++) {
            const TarnLink *link = tarn_node_link_at(reader, k);
            if (g_str_equal(link->from, port.node) &&
                tarn_type_output_index(type, link->from_port) ==
                    tarn_type_output_index(type, port.port))
                tarn_node_put_link(tarn_graph_change(graph, reader->id), link->port, id, NULL);
        }
    }
}

const char *tarn_edit_add_frozen(TarnGraph *graph, TarnPortName port, const TarnNode *frozen,
                                 GError **error)
{
    const TarnNode *source = tarn_graph_require(graph, port.node, error);
    if (!source)
        return NULL;
    g_autofree char *name = g_strdup_printf(_("%s, frozen"), tarn_node_title(source));
    /* An output's frozen result belongs at the top of its stack. */
    bool raster = tarn_node_has_role(source, TARN_ROLE_RASTER);
    bool main = tarn_type_output_index(source->type, port.port) == 0;
    const char *scope = tarn_graph_scope(graph, source, true);
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    const TarnRow *row = tarn_layers_row(layers, port.node);
    bool in_stack = row && main && !row->stack->from_port;
    const char *id = in_stack ? tarn_layers_add(graph, frozen->type_key, tarn_row_slot(row), error)
                              : tarn_edit_add_node(graph, frozen->type_key, NULL, error);
    if (!id || (!in_stack && !tarn_edit_connect(graph, port.node, port.port, id, "in", error)))
        return NULL;
    if (!raster)
        move_readers(graph, port, id);
    tarn_edit_rename_node(graph, id, name);
    TarnNode *node = tarn_graph_change(graph, id);
    node->parent = scope;
    node->blobs = tarn_blobs_ref(frozen->blobs);
    tarn_node_put_param(node, "span_m", tarn_node_value(frozen, "span_m"));
    tarn_node_put_param(node, "blend", NULL);
    tarn_edit_route_through_ports(graph);
    return id;
}
