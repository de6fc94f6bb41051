#include "core/graph/structure.h"

#include "core/base/limits.h"
#include "core/eval/stage.h"
#include "core/layers/edit.h"

static void pass_on(TarnExpansion *expansion)
{
    tarn_expand_output(expansion, "out", tarn_expand_input(expansion, "in", expansion->grid));
}

static const TarnPort through_in[] = {
    {"in", N_("In"), N_("Any wire."), TARN_DATA_EVERY, .optional = true}, {0}};
static const TarnPort through_out[] = {{"out", N_("Out"), N_("The same."), TARN_DATA_EVERY}, {0}};

#define STRUCTURE .family = N_("Structure"), .role = TARN_ROLE_PLAIN
#define PASSES_ON STRUCTURE, .inputs = through_in, .outputs = through_out, .expand = pass_on

static const TarnNodeType types[] = {
    [TARN_STRUCTURE_GROUP] =
        {"group", .label = N_("Group"), STRUCTURE, .keywords = "subgraph repeat loop",
         .help = N_("Shows several nodes as one."),
         .params = (const TarnParam[]){{"repeats", N_("Repeats"),
                                        N_("How many times it runs. Each round's outputs feed the "
                                           "next round's inputs, in their order."),
                                        TARN_PARAM_INTEGER, .initial = 1, .range = {1, 500},
                                        .slider = {1, 50}},
                                       {0}}},
    [TARN_STRUCTURE_GROUP_INPUT] =
        {"group_input", .label = N_("Input"), PASSES_ON, .keywords = "group port",
         .help = N_("An input of the group that holds it. Its name is the port's.")},
    [TARN_STRUCTURE_GROUP_OUTPUT] =
        {"group_output", .label = N_("Result"), PASSES_ON, .keywords = "group port output",
         .help = N_("An output of the group that holds it. Its name is the port's.")},
    [TARN_STRUCTURE_DOT] = {"dot", .label = N_("Dot"), PASSES_ON, .keywords = "reroute",
                            .help = N_("Leads a wire round other nodes.")},
    [TARN_STRUCTURE_FRAME] = {"frame", .label = N_("Frame"), STRUCTURE, .keywords = "backdrop box",
                              .help = N_("A titled backdrop that moves the nodes on it."),
                              .params = (const TarnParam[]){{"colour", N_("Colour"),
                                                             N_("Its tint."), TARN_PARAM_COLOUR,
                                                             .initial_json = "\"#4f86b8\""},
                                                            {0}}},
    [TARN_STRUCTURE_NOTE] = {"note", .label = N_("Note"), STRUCTURE,
                             .keywords = "comment text sticky", .help = N_("Words on the canvas."),
                             .params = (const TarnParam[]){{"text", N_("Text"), N_("What it says."),
                                                            TARN_PARAM_TEXT},
                                                           {0}}},
};

void tarn_structure_register(void)
{
    for (size_t i = 1; i < G_N_ELEMENTS(types); i++)
        tarn_registry_add(&types[i]);
}

const char *tarn_structure_key(TarnStructure structure)
{
    return types[structure].key;
}

TarnStructure tarn_type_structure(const TarnNodeType *type)
{
    for (size_t i = 1; type && i < G_N_ELEMENTS(types); i++)
        if (type->key == types[i].key)
            return (TarnStructure)i;
    return TARN_STRUCTURE_NONE;
}

bool tarn_node_only_passes_on(const TarnNode *node)
{
    return node->type && node->type->expand == pass_on;
}

TarnLink tarn_graph_true_source(const TarnGraph *graph, TarnLink link)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *source = tarn_graph_find(graph, link.from);
        const TarnLink *further =
            source && tarn_node_only_passes_on(source) ? tarn_node_link(source, "in") : NULL;
        if (!further)
            break;
        link = (TarnLink){link.port, further->from, further->from_port};
    }
    return link;
}

const TarnLink *tarn_graph_live_link(const TarnGraph *graph, const TarnNode *node, const char *port)
{
    const TarnLink *link = tarn_node_link(node, port);
    const TarnNode *source =
        link ? tarn_graph_find(graph, tarn_graph_true_source(graph, *link).from) : NULL;
    return source && tarn_node_only_passes_on(source) ? NULL : link;
}

const char *tarn_graph_scope(const TarnGraph *graph, const TarnNode *node, bool outputs)
{
    const TarnNode *group = tarn_graph_find(graph, node->parent);
    bool outward = tarn_node_structure(node) ==
                   (outputs ? TARN_STRUCTURE_GROUP_OUTPUT : TARN_STRUCTURE_GROUP_INPUT);
    return !group ? NULL : outward ? group->parent : group->id;
}

const TarnNode *tarn_graph_stand_in(const TarnGraph *graph, const char *id, const char *scope)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    for (int depth = 0; node && depth <= TARN_MOST_GROUP_DEPTH + 1; depth++) {
        const TarnNode *parent = tarn_graph_find(graph, node->parent);
        if ((parent ? parent->id : NULL) == scope)
            return node;
        node = parent;
    }
    return scope ? NULL : tarn_graph_find(graph, id); /* parents in a ring: show it somewhere */
}

GPtrArray *tarn_group_ports(const TarnGraph *graph, const char *group, TarnStructure kind)
{
    GPtrArray *ports = g_ptr_array_new();
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (node->parent == group && tarn_node_structure(node) == kind)
            g_ptr_array_add(ports, (void *)node);
    }
    return ports;
}

/* The group's port that carries what link reads; a new one if there is none. */
static const char *port_for(TarnGraph *graph, const char *group, TarnStructure kind, TarnLink link,
                            const char *name)
{
    g_autoptr(GPtrArray) ports = tarn_group_ports(graph, group, kind);
    for (guint i = 0; i < ports->len; i++) {
        const TarnLink *carried = tarn_node_link(ports->pdata[i], "in");
        if (carried && carried->from == link.from && carried->from_port == link.from_port)
            return ((TarnNode *)ports->pdata[i])->id;
    }
    TarnNode *port =
        tarn_graph_change(graph, tarn_edit_add_node(graph, types[kind].key, NULL, NULL));
    port->parent = group;
    port->name = g_strdup(name);
    tarn_node_put_link(port, "in", link.from, link.from_port);
    return port->id;
}

/* Takes a wire across one edge. Returns false if it crosses none. */
static bool route_once(TarnGraph *graph, const char *id, guint index)
{
    const TarnNode *reader = tarn_graph_find(graph, id);
    TarnLink link = *tarn_node_link_at(reader, index);
    const TarnNode *source = tarn_graph_find(graph, link.from);
    const char *from = source ? tarn_graph_scope(graph, source, true) : NULL;
    const char *to = tarn_graph_scope(graph, reader, false);
    if (!source || from == to || tarn_graph_is_inside(graph, from ? from : "", from ? from : ""))
        return false;
    const char *port = NULL;
    if (!from || tarn_graph_is_inside(graph, to, from)) {
        const TarnPort *input = reader->type ? tarn_type_input(reader->type, link.port) : NULL;
        port = port_for(graph, tarn_graph_stand_in(graph, to, from)->id, TARN_STRUCTURE_GROUP_INPUT,
                        link, input ? _(input->label) : NULL);
    } else {
        int output = source->type ? tarn_type_output_index(source->type, link.from_port) : -1;
        port = port_for(graph, from, TARN_STRUCTURE_GROUP_OUTPUT, link,
                        output >= 0 ? _(source->type->outputs[output].label) : NULL);
    }
    if (port == id)
        return false;
    TarnNode *node = tarn_graph_change(graph, id);
    if (g_str_equal(link.port, "in"))
        tarn_graph_change(graph, port)->link_order = node->link_order;
    tarn_node_put_link(node, link.port, port, NULL);
    return true;
}

void tarn_edit_route_through_ports(TarnGraph *graph)
{
    enum { MOST_EDGES = 2 * TARN_MOST_GROUP_DEPTH };
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    int count = tarn_graph_count(graph);
    for (int i = 0; i < count; i++)
        for (guint k = 0; k < tarn_graph_at(graph, i)->links->len; k++)
            for (int edge = 0;
                 edge < MOST_EDGES && route_once(graph, tarn_graph_at(graph, i)->id, k); edge++) {
            }
    if (tarn_graph_count(graph) > count)
        tarn_layers_keep_homes(graph, before, NULL);
}

const char *tarn_edit_group(TarnGraph *graph, const GPtrArray *ids, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (guint i = 0; i < ids->len; i++) {
        const TarnNode *node = tarn_graph_find(graph, ids->pdata[i]);
        TarnStructure kind = node ? tarn_node_structure(node) : TARN_STRUCTURE_NONE;
        if (node && !tarn_node_has_role(node, TARN_ROLE_RASTER) &&
            kind != TARN_STRUCTURE_GROUP_INPUT && kind != TARN_STRUCTURE_GROUP_OUTPUT &&
            (!members->len || node->parent == ((TarnNode *)members->pdata[0])->parent))
            g_ptr_array_add(members, tarn_graph_change(graph, node->id));
    }
    if (!members->len) {
        tarn_fail(error, _("Select the nodes to group first. Outputs stay outside a group."));
        return NULL;
    }
    TarnNode *group = tarn_graph_change(
        graph, tarn_edit_add_node(graph, types[TARN_STRUCTURE_GROUP].key, NULL, NULL));
    group->parent = ((TarnNode *)members->pdata[0])->parent;
    double middle[2] = {0};
    for (guint i = 0; i < members->len; i++) {
        TarnNode *member = members->pdata[i];
        member->parent = group->id;
        for (int axis = 0; axis < 2; axis++)
            middle[axis] += member->position[axis] / members->len;
    }
    if (((TarnNode *)members->pdata[0])->placed)
        tarn_edit_move_node(graph, group->id, middle[0], middle[1]);
    tarn_edit_route_through_ports(graph);
    return group->id;
}

void tarn_edit_ungroup(TarnGraph *graph, const char *group)
{
    const char *outer = tarn_graph_find(graph, group)->parent;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        TarnStructure kind = tarn_node_structure(node);
        if (node->parent == group && kind != TARN_STRUCTURE_GROUP_INPUT &&
            kind != TARN_STRUCTURE_GROUP_OUTPUT) {
            TarnNode *freed = tarn_graph_change(graph, node->id);
            freed->parent = outer;
            freed->placed = false;
            freed->position[0] = freed->position[1] = 0;
        }
    }
    tarn_edit_remove_node(graph, group, true); /* and with it the ports, whose wires are bridged */
}

static size_t find_mark(GVariant *list, const char *key)
{
    size_t i = 0;
    while (i < tarn_value_length(list) &&
           !(tarn_value_is_text(tarn_list_get(list, i)) &&
             g_str_equal(g_variant_get_string(tarn_list_get(list, i), NULL), key)))
        i++;
    return i;
}

static GVariant *marks_of(const TarnNode *node, const char *list)
{
    GVariant *marks = tarn_object_get(node->editor, list);
    return tarn_value_is_list(marks) ? marks : NULL;
}

bool tarn_node_marks(const TarnNode *node, const char *list, const char *key)
{
    return find_mark(marks_of(node, list), key) < tarn_value_length(marks_of(node, list));
}

void tarn_edit_mark(TarnGraph *graph, const char *id, const char *list, const char *key,
                    bool marked)
{
    GVariant *old = marks_of(tarn_graph_find(graph, id), list);
    g_autoptr(GVariant) marks = g_variant_ref_sink(
        tarn_list_with(old, find_mark(old, key), marked ? g_variant_new_string(key) : NULL));
    tarn_edit_set_editor_state(graph, id, list, tarn_value_length(marks) ? marks : NULL);
}

bool tarn_node_is_locked(const TarnNode *node)
{
    return tarn_value_as_number(tarn_object_get(node->editor, "locked")) != 0;
}

bool tarn_edit_check_locks(const TarnGraph *before, const TarnGraph *after, GError **error)
{
    for (int i = 0; i < tarn_graph_count(before); i++) {
        const TarnNode *old = tarn_graph_at(before, i);
        const TarnNode *now = tarn_graph_find(after, old->id);
        if (old != now && tarn_node_is_locked(old) &&
            (!now || !tarn_value_equal(old->params, now->params)))
            return tarn_fail(error, _("%s is locked. Unlock it first."), tarn_node_title(old));
    }
    return true;
}
