/* Columns follow the wires from left to right, and each chain of `in` wires keeps to one lane. */
#include "core/graph/layout.h"

#include "core/graph/structure.h"
#include "core/layers/layers.h"

#include <math.h>

typedef struct {
    int from, to;
    bool straight; /* through `in` */
    bool closes_ring;
} Wire;

typedef struct {
    const TarnGraph *graph;
    GArray *wires; /* between the nodes that stand in the scope */
    GArray *order; /* those nodes, each stack from the top down */
    TarnPlace *places;
    bool *settled;
    GHashTable *taken; /* the cells of the canvas that hold a node */
} Layout;

static int stand_in(const TarnGraph *graph, const char *id, const char *scope)
{
    const TarnNode *node = tarn_graph_stand_in(graph, id, scope);
    return node ? tarn_graph_index(graph, node->id) : -1;
}

static void survey(Layout *self, const char *scope)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(self->graph);
    g_autoptr(GPtrArray) rows = tarn_layers_in_order(layers);
    g_autofree bool *listed = g_new0(bool, rows->len + 1);
    for (guint i = 0; i < rows->len; i++) {
        const TarnNode *node = ((TarnRow *)rows->pdata[i])->node;
        int to = stand_in(self->graph, node->id, scope);
        if (to >= 0 && !listed[to] && !tarn_node_is_hidden(node)) {
            listed[to] = true;
            g_array_append_val(self->order, to);
        }
        for (guint k = 0; to >= 0 && k < node->links->len; k++) {
            const TarnLink *link = tarn_node_link_at(node, k);
            Wire wire = {stand_in(self->graph, link->from, scope), to,
                         g_str_equal(link->port, "in"), false};
            if (wire.from >= 0 && wire.from != to)
                g_array_append_val(self->wires, wire);
        }
    }
}

/* Marks the wires that close a ring, as groups or a faulty file can make. */
static void break_rings(Layout *self, int node, char *state)
{
    enum { UNSEEN, ON_PATH, DONE };
    if (state[node] != UNSEEN)
        return;
    state[node] = ON_PATH;
    for (guint i = 0; i < self->wires->len; i++) {
        Wire *wire = &g_array_index(self->wires, Wire, i);
        if (wire->to != node)
            continue;
        wire->closes_ring = state[wire->from] == ON_PATH;
        break_rings(self, wire->from, state);
    }
    state[node] = DONE;
}

/* Each as far right as its readers allow. */
static int *find_columns(const Layout *self)
{
    int *columns = g_new0(int, (size_t)tarn_graph_count(self->graph) + 1);
    g_autofree int *latest = g_new0(int, (size_t)tarn_graph_count(self->graph) + 1);
    for (int rightward = 0; rightward < 2; rightward++) {
        bool moved = true;
        for (guint round = 0; moved && round <= self->order->len; round++) {
            moved = false;
            for (guint i = 0; i < self->order->len; i++)
                latest[g_array_index(self->order, int, i)] = G_MAXINT;
            for (guint i = self->wires->len; i-- > 0;) {
                Wire wire = g_array_index(self->wires, Wire, i);
                if (wire.closes_ring)
                    continue;
                latest[wire.from] = MIN(latest[wire.from], columns[wire.to] - 1);
                if (!rightward && columns[wire.to] <= columns[wire.from]) {
                    columns[wire.to] = columns[wire.from] + 1;
                    moved = true;
                }
            }
            for (guint i = 0; rightward && i < self->order->len; i++) {
                int node = g_array_index(self->order, int, i);
                if (latest[node] != G_MAXINT && latest[node] > columns[node]) {
                    columns[node] = latest[node];
                    moved = true;
                }
            }
        }
    }
    return columns;
}

/* Tests the cells under a node at this place, or takes them. Cells are a quarter of its size. */
static bool occupy(Layout *self, int index, TarnPlace place, bool take)
{
    enum { PORTS_PER_CELL = 2 };
    const TarnNodeType *type = tarn_graph_at(self->graph, index)->type;
    int ports = type ? MAX(type->input_count, type->output_count) : 0;
    for (int i = 0; i < 3 * MAX(3, (ports + 1) / PORTS_PER_CELL + (ports > 6)); i++) {
        int across = i % 3;
        int down = i / 3;
        int64_t column = (int64_t)floor(CLAMP(place.x, -1e6, 1e6) * 4 / TARN_COLUMN_WIDTH) + across;
        int64_t lane = (int64_t)floor(CLAMP(place.y, -1e6, 1e6) * 4 / TARN_LANE_HEIGHT) + down;
        int64_t cell = column * 100003 + lane;
        if (take)
            g_hash_table_add(self->taken, g_memdup2(&cell, sizeof cell));
        else if (g_hash_table_contains(self->taken, &cell))
            return false;
    }
    return true;
}

static void settle(Layout *self, int node, TarnPlace wish)
{
    wish.y = CLAMP(wish.y, -5e5, 5e5);
    while (!occupy(self, node, wish, false) && wish.y < 1e6)
        wish.y += TARN_LANE_HEIGHT;
    occupy(self, node, wish, true);
    self->places[node] = wish;
    self->settled[node] = true;
}

/* Beside a neighbour that has its place; best of all the reader that it lies beneath. */
static bool find_wish(const Layout *self, int node, TarnPlace *wish)
{
    int best = 0;
    for (guint i = 0; i < self->wires->len; i++) {
        Wire wire = g_array_index(self->wires, Wire, i);
        int other = wire.from == node ? wire.to : wire.to == node ? wire.from : -1;
        int rank = (wire.from == node ? 3 : 1) + wire.straight;
        if (other >= 0 && self->settled[other] && rank > best) {
            best = rank;
            *wish = (TarnPlace){self->places[other].x +
                                    (rank > 2 ? -TARN_COLUMN_WIDTH : TARN_COLUMN_WIDTH),
                                self->places[other].y + (rank == 3 ? TARN_LANE_HEIGHT : 0)};
        }
    }
    return best > 0;
}

TarnPlace *tarn_layout(const TarnGraph *graph, const char *scope, bool afresh)
{
    size_t count = (size_t)tarn_graph_count(graph) + 1;
    g_autoptr(GArray) wires = g_array_new(FALSE, FALSE, sizeof(Wire));
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree bool *settled = g_new0(bool, count);
    Layout self = {graph, wires, order, g_new0(TarnPlace, count), settled, taken};
    survey(&self, scope);

    bool any_placed = false;
    for (guint i = 0; i < order->len; i++) {
        int index = g_array_index(order, int, i);
        const TarnNode *node = tarn_graph_at(graph, index);
        bool wired = !node->type || node->type->output_count ||
                     tarn_node_structure(node) == TARN_STRUCTURE_GROUP;
        if (!node->placed || (afresh && wired))
            continue;
        self.places[index] = (TarnPlace){node->position[0], node->position[1]};
        settled[index] = true;
        any_placed |= wired;
        if (tarn_node_structure(node) != TARN_STRUCTURE_FRAME)
            occupy(&self, index, self.places[index], true);
    }
    g_autofree char *state = g_new0(char, count);
    for (guint i = 0; !any_placed && i < order->len; i++)
        break_rings(&self, g_array_index(order, int, i), state);
    g_autofree int *columns = any_placed ? NULL : find_columns(&self);
    for (guint i = 0; i < order->len; i++) {
        int index = g_array_index(order, int, i);
        TarnPlace wish = {0};
        if (settled[index])
            continue;
        find_wish(&self, index, &wish);
        if (columns)
            wish.x = columns[index] * TARN_COLUMN_WIDTH;
        settle(&self, index, wish);
    }
    return self.places;
}

/* Moves a frame's place around the new places of the nodes that lay on it. */
static void refit_frame(TarnGraph *graph, int index, TarnPlace *places)
{
    const TarnNode *frame = tarn_graph_at(graph, index);
    double size[2] = {TARN_FRAME_WIDTH, TARN_FRAME_HEIGHT};
    tarn_value_as_numbers(tarn_object_get(frame->editor, "size"), size, 2);
    TarnPlace low = {INFINITY, INFINITY};
    TarnPlace high = {-INFINITY, -INFINITY};
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        double x = node->position[0] - frame->position[0];
        double y = node->position[1] - frame->position[1];
        if (!node->placed || g_strcmp0(node->parent, frame->parent) != 0 ||
            tarn_node_structure(node) == TARN_STRUCTURE_FRAME || x < 0 || y < 0 || x > size[0] ||
            y > size[1])
            continue;
        low = (TarnPlace){MIN(low.x, places[i].x), MIN(low.y, places[i].y)};
        high = (TarnPlace){MAX(high.x, places[i].x), MAX(high.y, places[i].y)};
    }
    if (low.x > high.x)
        return;
    places[index] = (TarnPlace){low.x - 20, low.y - 32};
    double fitted[2] = {high.x - low.x + TARN_COLUMN_WIDTH - 8,
                        high.y - low.y + TARN_LANE_HEIGHT + 12};
    tarn_edit_set_editor_state(graph, frame->id, "size", tarn_value_numbers(fitted, 2));
}

void tarn_edit_lay_out(TarnGraph *graph, const char *scope, bool afresh)
{
    g_autofree TarnPlace *places = tarn_layout(graph, scope, afresh);
    for (int i = 0; afresh && i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (tarn_node_structure(node) == TARN_STRUCTURE_FRAME && node->placed &&
            g_strcmp0(node->parent, scope) == 0)
            refit_frame(graph, i, places);
    }
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (tarn_graph_stand_in(graph, node->id, scope) == node && (afresh || !node->placed))
            tarn_edit_move_node(graph, node->id, places[i].x, places[i].y);
    }
}
