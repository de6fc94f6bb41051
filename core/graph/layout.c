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
    GHashTable *tried; /* from a wish and a height to how far down the last search from it got */
    GArray **touching; /* by node: the numbers of its wires */
} Layout;

static int stand_in(const TarnGraph *graph, const char *id, const char *scope)
{
    const TarnNode *node = tarn_graph_stand_in(graph, id, scope);
    return node ? tarn_graph_index(graph, node->id) : -1;
}

static void add_wire(Layout *self, Wire wire)
{
    for (int end = 0; end < 2; end++) {
        GArray **numbers = &self->touching[end ? wire.to : wire.from];
        *numbers = *numbers ? *numbers : g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_append_val(*numbers, self->wires->len);
    }
    g_array_append_val(self->wires, wire);
}

/* NULL past the node's last. */
static Wire *wire_of(const Layout *self, int node, guint index)
{
    const GArray *numbers = self->touching[node];
    return numbers && index < numbers->len
               ? &g_array_index(self->wires, Wire, g_array_index(numbers, guint, index))
               : NULL;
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
                add_wire(self, wire);
        }
    }
}

/* The nodes, each after those that it reads. It marks the wires that close a ring, as groups or a
 * faulty file can make. */
static GArray *sort_by_wires(Layout *self)
{
    enum { UNSEEN, ON_PATH, DONE };
    size_t count = (size_t)tarn_graph_count(self->graph) + 1;
    g_autofree char *state = g_new0(char, count);
    g_autofree guint *next_wire = g_new0(guint, count);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(int));
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < self->order->len; i++) {
        if (state[g_array_index(self->order, int, i)] == UNSEEN)
            g_array_append_val(path, g_array_index(self->order, int, i));
        while (path->len) {
            int node = g_array_index(path, int, path->len - 1);
            Wire *wire = wire_of(self, node, next_wire[node]++);
            state[node] = wire ? ON_PATH : DONE;
            if (!wire) {
                g_array_append_val(sorted, node);
                g_array_set_size(path, path->len - 1);
            } else if (wire->to == node) {
                wire->closes_ring = state[wire->from] == ON_PATH;
                if (state[wire->from] == UNSEEN)
                    g_array_append_val(path, wire->from);
            }
        }
    }
    return sorted;
}

/* Each as far right as its readers allow. */
static int *find_columns(Layout *self)
{
    int *columns = g_new0(int, (size_t)tarn_graph_count(self->graph) + 1);
    g_autoptr(GArray) sorted = sort_by_wires(self);
    const Wire *wire = NULL;
    for (guint i = 0; i < sorted->len; i++) {
        int node = g_array_index(sorted, int, i);
        for (guint k = 0; (wire = wire_of(self, node, k)); k++)
            if (wire->to == node && !wire->closes_ring)
                columns[node] = MAX(columns[node], columns[wire->from] + 1);
    }
    for (guint i = sorted->len; i-- > 0;) {
        int node = g_array_index(sorted, int, i);
        int latest = G_MAXINT;
        for (guint k = 0; (wire = wire_of(self, node, k)); k++)
            if (wire->from == node && !wire->closes_ring)
                latest = MIN(latest, columns[wire->to] - 1);
        columns[node] = latest == G_MAXINT ? columns[node] : latest;
    }
    return columns;
}

/* Cells are a quarter of a usual node's size. */
static int cells_down(const Layout *self, int index)
{
    enum { PORTS_PER_CELL = 2 };
    const TarnNodeType *type = tarn_graph_at(self->graph, index)->type;
    int ports = type ? MAX(type->input_count, type->output_count) : 0;
    return MAX(3, (ports + 1) / PORTS_PER_CELL + (ports > 6));
}

/* Tests the cells under a node at this place, or takes them. */
static bool occupy(Layout *self, int index, TarnPlace place, bool take)
{
    for (int i = 0; i < 3 * cells_down(self, index); i++) {
        int across = i % 3;
        int down = i / 3;
        int64_t column = (int64_t)floor(CLAMP(place.x, -1e8, 1e8) * 4 / TARN_COLUMN_WIDTH) + across;
        int64_t lane = (int64_t)floor(CLAMP(place.y, -1e8, 1e8) * 4 / TARN_LANE_HEIGHT) + down;
        int64_t cell = column * 10000019 + lane;
        if (take)
            g_hash_table_add(self->taken, g_memdup2(&cell, sizeof cell));
        else if (g_hash_table_contains(self->taken, &cell))
            return false;
    }
    return true;
}

static void settle(Layout *self, int node, TarnPlace wish)
{
    wish.y = CLAMP(wish.y, -5e7, 5e7);
    GBytes *search =
        g_bytes_new((double[]){wish.x, wish.y, cells_down(self, node)}, 3 * sizeof(double));
    const double *reached = g_hash_table_lookup(self->tried, search);
    wish.y = reached ? *reached : wish.y;
    while (!occupy(self, node, wish, false) && wish.y < 1e8)
        wish.y += TARN_LANE_HEIGHT;
    g_hash_table_insert(self->tried, search, g_memdup2(&wish.y, sizeof wish.y));
    occupy(self, node, wish, true);
    self->places[node] = wish;
    self->settled[node] = true;
}

/* Beside a neighbour that has its place; best of all the reader that it lies beneath. */
static bool find_wish(const Layout *self, int node, TarnPlace *wish)
{
    int best = 0;
    for (guint i = 0; wire_of(self, node, i); i++) {
        Wire wire = *wire_of(self, node, i);
        int other = wire.from == node ? wire.to : wire.from;
        int rank = (wire.from == node ? 3 : 1) + wire.straight;
        if (self->settled[other] && rank > best) {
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
    g_autoptr(GHashTable) tried =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    g_autofree GArray **touching = g_new0(GArray *, count);
    Layout self = {graph, wires, order, g_new0(TarnPlace, count), settled, taken, tried, touching};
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
    for (size_t i = 0; i < count; i++)
        g_clear_pointer(&touching[i], g_array_unref);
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
