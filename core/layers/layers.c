#include "core/layers/layers.h"

#include "core/graph/analysis.h"

/* Where a chain of `in` wires ends. A node sits beneath the reader with the lowest. */
enum { REACHES_HEIGHT, REACHES_COLOUR, REACHES_OUTPUT, REACHES_NOTHING };

typedef struct {
    int readers;          /* wires that leave the node */
    int last_reader;      /* the node at the end of one of them, */
    const TarnLink *last; /* and that wire */
    int above;            /* the best reader through `in` so far, or -1 */
    int reach;
} Claims;

static int own_reach(const TarnNode *node)
{
    if (!tarn_node_has_role(node, TARN_ROLE_RASTER))
        return REACHES_NOTHING;
    return MIN(tarn_node_choice(node, "role"), REACHES_OUTPUT);
}

static bool has_better_claim(const TarnGraph *graph, const Claims *claims, int reader, int rival)
{
    if (rival < 0)
        return true;
    if (claims[reader].reach != claims[rival].reach)
        return claims[reader].reach < claims[rival].reach;
    int mine = tarn_graph_at(graph, reader)->link_order;
    int theirs = tarn_graph_at(graph, rival)->link_order;
    return mine != theirs ? mine < theirs : reader < rival;
}

static void claim_sources(const TarnGraph *graph, Claims *claims, int reader)
{
    const TarnNode *node = tarn_graph_at(graph, reader);
    for (guint i = 0; i < node->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(node, i);
        int source = tarn_graph_index(graph, link->from);
        if (source < 0)
            continue;
        claims[source].readers++;
        claims[source].last_reader = reader;
        claims[source].last = link;
        if (g_str_equal(link->port, "in") && tarn_graph_reads_main(graph, link) &&
            has_better_claim(graph, claims, reader, claims[source].above))
            claims[source].above = reader;
    }
}

static void free_stack(void *data)
{
    TarnStack *stack = data;
    g_ptr_array_unref(stack->rows);
    g_free(stack);
}

static TarnStack *add_stack(GPtrArray *stacks)
{
    TarnStack *stack = g_new0(TarnStack, 1);
    stack->rows = g_ptr_array_new();
    g_ptr_array_add(stacks, stack);
    return stack;
}

/* Gives a node its home. All of its readers have theirs already. */
static void settle(TarnLayers *layers, Claims *claims, int index, bool in_cycle)
{
    TarnRow *row = &layers->rows[index];
    Claims *claim = &claims[index];
    bool stands_alone = in_cycle || tarn_node_has_role(row->node, TARN_ROLE_RASTER);
    claim->reach = own_reach(row->node);
    if (!stands_alone && claim->above >= 0) {
        TarnRow *above = &layers->rows[claim->above];
        row->stack = above->stack;
        claim->reach = claims[claim->above].reach;
        g_ptr_array_remove(above->references, (void *)tarn_node_link(above->node, "in"));
    } else if (!stands_alone && claim->readers == 1) {
        TarnRow *owner = &layers->rows[claim->last_reader];
        row->stack = add_stack(owner->nested);
        row->stack->owner = owner;
        row->stack->port = claim->last->port;
        if (!tarn_graph_reads_main(layers->graph, claim->last))
            row->stack->from_port = claim->last->from_port;
        g_ptr_array_remove(owner->references, (void *)claim->last);
    } else {
        row->stack = add_stack(layers->stacks);
    }
    row->place = row->stack->rows->len;
    g_ptr_array_add(row->stack->rows, row);
}

static int64_t stack_rank(const TarnStack *stack)
{
    const TarnNode *top = tarn_stack_row(stack, 0)->node;
    int64_t role = tarn_node_has_role(top, TARN_ROLE_RASTER) ? tarn_node_choice(top, "role") : 99;
    int64_t place = top->ordinal;
    if (role == TARN_RASTER_MATERIAL) /* those that cover others stand above them */
        place = tarn_node_number(top, "base") != 0
                    ? (int64_t)1 << 48
                    : -((int64_t)tarn_node_number(top, "order") * ((int64_t)1 << 32) + place);
    return role * ((int64_t)1 << 50) + place;
}

static int compare_stacks(const void *a, const void *b)
{
    const TarnStack *left = *(TarnStack *const *)a;
    const TarnStack *right = *(TarnStack *const *)b;
    if (left->owner) {
        int masks = g_str_equal(right->port, "mask") - g_str_equal(left->port, "mask");
        return masks ? masks : g_strcmp0(left->port, right->port);
    }
    return stack_rank(left) < stack_rank(right) ? -1 : 1;
}

TarnLayers *tarn_layers_new(const TarnGraph *graph)
{
    TarnLayers *layers = g_new(TarnLayers, 1);
    layers->graph =
        graph->analysis ? tarn_graph_ref(graph) : tarn_graph_seal(tarn_graph_copy(graph));
    graph = layers->graph;
    int count = tarn_graph_count(graph);
    layers->stacks = g_ptr_array_new_with_free_func(free_stack);
    layers->rows = g_new0(TarnRow, (size_t)count + 1);
    g_autofree Claims *claims = g_new0(Claims, (size_t)count + 1);
    for (int i = 0; i < count; i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        layers->rows[i] = (TarnRow){.node = node,
                                    .nested = g_ptr_array_new_with_free_func(free_stack),
                                    .references = g_ptr_array_new()};
        for (guint k = 0; k < node->links->len; k++)
            g_ptr_array_add(layers->rows[i].references, (void *)tarn_node_link_at(node, k));
        claims[i].above = -1;
    }
    for (int i = count; i-- > 0;) {
        int index = graph->analysis->order[i];
        settle(layers, claims, index, graph->analysis->facts[index].in_cycle);
        claim_sources(graph, claims, index);
    }
    g_ptr_array_sort(layers->stacks, compare_stacks);
    for (int i = 0; i < count; i++)
        g_ptr_array_sort(layers->rows[i].nested, compare_stacks);
    return layers;
}

void tarn_layers_free(TarnLayers *layers)
{
    for (int i = 0; i < tarn_graph_count(layers->graph); i++) {
        g_ptr_array_unref(layers->rows[i].nested);
        g_ptr_array_unref(layers->rows[i].references);
    }
    g_ptr_array_unref(layers->stacks);
    g_free(layers->rows);
    tarn_graph_unref(layers->graph);
    g_free(layers);
}

const TarnRow *tarn_layers_row(const TarnLayers *layers, const char *id)
{
    int index = tarn_graph_index(layers->graph, id);
    return index < 0 ? NULL : &layers->rows[index];
}

const TarnStack *tarn_row_nested(const TarnRow *row, const char *port)
{
    for (guint i = 0; i < row->nested->len; i++)
        if (g_str_equal(((TarnStack *)row->nested->pdata[i])->port, port))
            return row->nested->pdata[i];
    return NULL;
}

const TarnRow *tarn_row_root(const TarnRow *row)
{
    while (row->stack->owner)
        row = row->stack->owner;
    return tarn_stack_row(row->stack, 0);
}

bool tarn_row_is_within(const TarnRow *row, const TarnRow *owner)
{
    while (row && row->stack->owner != owner)
        row = row->stack->owner;
    return row != NULL;
}

static void push_tops(GPtrArray *open, GPtrArray *stacks)
{
    for (guint i = stacks->len; i-- > 0;)
        g_ptr_array_add(open, (void *)tarn_stack_row(stacks->pdata[i], 0));
}

GPtrArray *tarn_layers_in_order(const TarnLayers *layers)
{
    GPtrArray *rows = g_ptr_array_new();
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    push_tops(open, layers->stacks);
    while (open->len) {
        TarnRow *row = g_ptr_array_remove_index(open, open->len - 1);
        g_ptr_array_add(rows, row);
        if (tarn_stack_row(row->stack, row->place + 1))
            g_ptr_array_add(open, (void *)tarn_stack_row(row->stack, row->place + 1));
        push_tops(open, row->nested);
    }
    return rows;
}

static void print_row(GString *out, const TarnRow *row, int indent)
{
    enum { DEEPEST_SHOWN = 100 }; /* or the text would grow by the square of the depth */
    const TarnNode *node = row->node;
    g_string_append_printf(out, "%*s%s (%s", 2 * MIN(indent, DEEPEST_SHOWN), "", node->id,
                           node->type_key);
    if (tarn_node_has_role(node, TARN_ROLE_RASTER))
        g_string_append_printf(out, ", %s", tarn_node_text(node, "role"));
    if (tarn_node_is_layer(node) && tarn_node_choice(node, "blend") != 0)
        g_string_append_printf(out, ", %s", tarn_node_text(node, "blend"));
    if (tarn_node_is_layer(node) && tarn_node_number(node, "opacity") != 1)
        g_string_append_printf(out, ", %g%%", 100 * tarn_node_number(node, "opacity"));
    g_string_append(out, tarn_node_is_bypassed(node) ? ", bypassed)" : ")");
    if (row->place == 0 && row->stack->owner)
        g_string_append_printf(out, " %s%sas %s",
                               row->stack->from_port ? row->stack->from_port : "",
                               row->stack->from_port ? " " : "", row->stack->port);
    for (guint i = 0; i < row->references->len; i++) {
        const TarnLink *link = row->references->pdata[i];
        g_autofree char *source = g_strjoin(".", link->from, link->from_port, NULL);
        g_string_append_printf(out, "  %s <- %s", link->port, source);
    }
    g_string_append_c(out, '\n');
}

char *tarn_layers_print(const TarnLayers *layers)
{
    GString *out = g_string_new(NULL);
    g_autoptr(GPtrArray) rows = tarn_layers_in_order(layers);
    g_autofree int *indents = g_new0(int, (size_t)tarn_graph_count(layers->graph) + 1);
    for (guint i = 0; i < rows->len; i++) {
        const TarnRow *row = rows->pdata[i];
        const TarnRow *owner = row->stack->owner;
        bool under_raster =
            row->place > 0 &&
            tarn_node_has_role(tarn_stack_row(row->stack, 0)->node, TARN_ROLE_RASTER);
        int indent = owner ? indents[owner - layers->rows] + 1 : under_raster;
        indents[row - layers->rows] = indent;
        if (!tarn_node_is_hidden(row->node))
            print_row(out, row, indent);
    }
    return g_string_free(out, FALSE);
}
