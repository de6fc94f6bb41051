#include "core/layers/edit.h"

#include "core/layers/defaults.h"
#include "core/layers/routes.h"

#include "core/graph/analysis.h"
#include "core/graph/fragment.h"
#include "core/graph/structure.h"

void tarn_layers_collect(const TarnLayers *layers, const char *id, GPtrArray *ids)
{
    const TarnRow *owner = tarn_layers_row(layers, id);
    bool raster = owner && tarn_node_has_role(owner->node, TARN_ROLE_RASTER);
    for (int i = 0; owner && i < tarn_graph_count(layers->graph); i++) {
        const TarnRow *row = &layers->rows[i];
        if (row == owner || (raster ? tarn_row_root(row) == owner : tarn_row_is_within(row, owner)))
            g_ptr_array_add(ids, (char *)row->node->id);
    }
}

/* Wires a port to Height, or to as much of it as makes no cycle. */
static void feed_with_terrain(TarnGraph *graph, const char *id, const char *port)
{
    const TarnNode *candidate = tarn_graph_raster(graph, TARN_RASTER_HEIGHT);
    for (int i = 0; candidate && i < tarn_graph_count(graph); i++) {
        if (!tarn_graph_depends_on(graph, candidate->id, id)) {
            tarn_edit_connect(graph, candidate->id, NULL, id, port, NULL);
            return;
        }
        const TarnLink *beneath = tarn_node_link(candidate, "in");
        candidate = beneath ? tarn_graph_find(graph, beneath->from) : NULL;
    }
}

static void find_terrain(TarnGraph *graph, const char *id)
{
    feed_with_terrain(graph, id, "terrain");
}

static bool lies_beneath(const TarnLayers *layers, const char *id, const char *reader)
{
    const TarnRow *row = tarn_layers_row(layers, id);
    return row && row->place > 0 && tarn_stack_row(row->stack, row->place - 1)->node->id == reader;
}

/* The nearest row above that is still in its place, or NULL. */
static const char *staying_above(const TarnGraph *graph, const TarnRow *row, const char *moved)
{
    for (guint place = row->place; place-- > 0;) {
        const char *id = tarn_stack_row(row->stack, place)->node->id;
        if (id != moved && tarn_graph_find(graph, id))
            return id;
    }
    return NULL;
}

void tarn_layers_keep_homes(TarnGraph *graph, const TarnLayers *before, const char *moved)
{
    g_autoptr(TarnLayers) now = tarn_layers_new(graph);
    for (int i = 0; i < tarn_graph_count(before->graph); i++) {
        const char *id = before->rows[i].node->id;
        const char *reader = id != moved && tarn_graph_find(graph, id)
                                 ? staying_above(graph, &before->rows[i], moved)
                                 : NULL;
        for (int steps = 0; reader && steps < tarn_graph_count(graph); steps++) {
            const TarnLink *link = tarn_node_link(tarn_graph_find(now->graph, reader), "in");
            const char *next = link && tarn_graph_find(graph, link->from) ? link->from : NULL;
            bool newcomer = next && (next == moved || !tarn_layers_row(before, next));
            if ((newcomer || next == id) && !lies_beneath(now, next, reader))
                tarn_edit_take_claim(graph, reader, 0);
            reader = newcomer ? next : NULL;
        }
    }
}

static bool reads(const TarnNode *node, const char *port, const char *source)
{
    const TarnLink *link = tarn_node_link(node, port);
    return link && source && link->from == source && !link->from_port;
}

/* The analysers in a row that read "the rows beneath" go on doing so when those change. */
static void follow_beneath(TarnGraph *graph, const TarnLayers *before, TarnSlot slot,
                           const char *old, const char *now)
{
    const TarnRow *above = tarn_layers_row(before, slot.reader);
    if (!above || !g_str_equal(slot.port, "in") ||
        tarn_node_has_role(above->node, TARN_ROLE_RASTER))
        return;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    tarn_layers_collect(before, slot.reader, ids);
    for (guint i = 0; i < ids->len; i++) {
        const TarnNode *node = tarn_graph_find(graph, ids->pdata[i]);
        if (node && reads(node, "terrain", old) &&
            !(now && tarn_edit_connect(graph, now, NULL, node->id, "terrain", NULL)) && !now)
            tarn_edit_disconnect(graph, node->id, "terrain");
    }
}

/* Puts what runs from bottom's `in` to top's output into a slot. */
static bool splice(TarnGraph *graph, const char *bottom, const char *top, TarnSlot slot,
                   GError **error)
{
    if (!slot.reader)
        return !slot.over || !bottom ||
               tarn_edit_connect(graph, slot.over, NULL, bottom, "in", error);
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    const TarnRow *reader = tarn_layers_row(before, slot.reader);
    if (!tarn_graph_require(graph, slot.reader, error))
        return false;
    const TarnLink *wire = tarn_node_link(reader->node, slot.port);
    if ((wire && bottom &&
         !tarn_edit_connect(graph, wire->from, wire->from_port, bottom, "in", error)) ||
        !tarn_edit_connect(graph, top, NULL, slot.reader, slot.port, error))
        return false;
    if (wire && bottom && g_str_equal(slot.port, "in"))
        tarn_edit_take_claim(graph, bottom, reader->node->link_order);
    if (g_str_equal(slot.port, "in"))
        tarn_edit_take_claim(graph, slot.reader, 0);
    tarn_layers_keep_homes(graph, before, top);
    follow_beneath(graph, before, slot, wire ? wire->from : NULL, top);
    return true;
}

static const char *scope_of(const TarnGraph *graph, TarnSlot slot)
{
    const TarnNode *node = tarn_graph_find(graph, slot.reader ? slot.reader : slot.over);
    return node ? tarn_graph_scope(graph, node, !slot.reader) : NULL;
}

/* What stood in the slot feeds the new node, if that takes shapes; a layer gets the terrain. */
static bool splice_shapes(TarnGraph *graph, const char *id, TarnSlot slot, GError **error)
{
    const TarnNodeType *type = tarn_graph_find(graph, id)->type;
    const TarnPort *output = tarn_slot_shapes_port(graph, slot, type);
    const TarnNode *reader = tarn_graph_find(graph, slot.reader);
    const TarnLink *wire = reader ? tarn_node_link(reader, slot.port) : NULL;
    TarnLink old = wire ? *wire : (TarnLink){.from = slot.over};
    for (const TarnPort *input = type->inputs; old.from && input->key; input++)
        if (tarn_data_type_is_vector(input->type) &&
            tarn_edit_connect(graph, old.from, old.from_port, id, input->key, NULL))
            break;
    if (reader &&
        !tarn_edit_connect(graph, id, output && output != type->outputs ? output->key : NULL,
                           slot.reader, slot.port, error))
        return false;
    if (type->role == TARN_ROLE_FILTER)
        feed_with_terrain(graph, id, "in");
    return true;
}

const char *tarn_layers_add(TarnGraph *graph, const char *type_key, TarnSlot slot, GError **error)
{
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    const char *id = tarn_edit_add_node(graph, type_key, NULL, error);
    if (!id)
        return NULL;
    TarnNode *node = tarn_graph_change(graph, id);
    node->parent = scope_of(graph, slot);
    g_autoptr(GArray) routes = tarn_layers_release_routes(graph);
    if (tarn_slot_kind(before, slot) == TARN_SLOT_SHAPES ? !splice_shapes(graph, id, slot, error)
                                                         : !splice(graph, id, id, slot, error))
        return NULL;
    tarn_edit_centre_in_world(graph, id);
    tarn_layers_choose_blend(graph, id, tarn_slot_kind(before, slot));
    if (tarn_type_input(node->type, "terrain"))
        find_terrain(graph, id);
    tarn_layers_find_obstacles(graph, id);
    tarn_layers_rewire_routes(graph, routes);
    return id;
}

const char *tarn_layers_add_group(TarnGraph *graph, const TarnGraph *fragment, TarnSlot slot,
                                  GError **error)
{
    int first = tarn_graph_count(graph);
    const char *scope = scope_of(graph, slot);
    g_hash_table_unref(tarn_edit_paste(graph, fragment, scope));
    for (int i = first; i < tarn_graph_count(graph); i++) {
        const char *group = tarn_graph_at(graph, i)->id;
        g_autoptr(GPtrArray) inputs = tarn_group_ports(graph, group, TARN_STRUCTURE_GROUP_INPUT);
        g_autoptr(GPtrArray) outputs = tarn_group_ports(graph, group, TARN_STRUCTURE_GROUP_OUTPUT);
        /* A kernel is saved by itself. */
        const char *lone = tarn_node_is_layer(tarn_graph_at(graph, i)) ? group : NULL;
        if (tarn_graph_at(graph, i)->parent != scope || !(outputs->len || lone))
            continue;
        const char *bottom = inputs->len ? ((TarnNode *)inputs->pdata[0])->id : lone;
        const char *top = lone ? lone : ((TarnNode *)outputs->pdata[0])->id;
        tarn_graph_change(graph, group)->placed = false;
        tarn_graph_change(graph, group)->position[0] =
            tarn_graph_change(graph, group)->position[1] = 0;
        if (!splice(graph, bottom, top, slot, error))
            return NULL;
        tarn_edit_route_through_ports(graph);
        return group;
    }
    tarn_fail(error, _("That group has no output, so it cannot be a layer."));
    return NULL;
}

/* Of equals, the later material lies on top. */
static void put_over_other_materials(TarnGraph *graph, const char *id)
{
    double highest = 0;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_is_raster(tarn_graph_at(graph, i), TARN_RASTER_MATERIAL))
            highest = MAX(highest, tarn_node_number(tarn_graph_at(graph, i), "order"));
    if (highest > 0)
        tarn_edit_set_param(graph, id, "order", tarn_value_number(highest), NULL);
}

const char *tarn_layers_add_raster(TarnGraph *graph, TarnRasterRole role)
{
    GPtrArray *types = tarn_registry_list();
    guint i = 0;
    while (((TarnNodeType *)types->pdata[i])->role != TARN_ROLE_RASTER)
        i++;
    g_autofree char *name = tarn_graph_free_raster_name(graph, _(tarn_raster_roles[role].label));
    const char *id = tarn_edit_add_node(graph, ((TarnNodeType *)types->pdata[i])->key, NULL, NULL);
    tarn_edit_set_param(graph, id, "role", g_variant_new_string(tarn_raster_roles[role].key), NULL);
    tarn_edit_rename_node(graph, id, name);
    if (role == TARN_RASTER_MATERIAL)
        put_over_other_materials(graph, id);
    return id;
}

/* Closes the gap that a row leaves. Others that read it go on doing so. */
static void lift_out(TarnGraph *graph, const TarnLayers *before, const TarnRow *row)
{
    TarnSlot home = tarn_row_slot(row);
    const TarnLink *beneath = tarn_node_link(row->node, "in");
    tarn_edit_disconnect(graph, row->node->id, "in");
    if (!home.reader)
        return;
    tarn_edit_disconnect(graph, home.reader, home.port);
    if (beneath &&
        tarn_edit_connect(graph, beneath->from, beneath->from_port, home.reader, home.port, NULL) &&
        g_str_equal(home.port, "in"))
        tarn_edit_take_claim(graph, home.reader, row->node->link_order);
    tarn_layers_keep_homes(graph, before, row->node->id);
    follow_beneath(graph, before, home, row->node->id, beneath ? beneath->from : NULL);
}

/* Unwires the analysers among ids that found their terrain by themselves, and lists them. */
static GPtrArray *release_terrains(TarnGraph *graph, const TarnLayers *layers, const GPtrArray *ids)
{
    GPtrArray *released = g_ptr_array_new();
    g_autoptr(TarnGraph) trial = tarn_graph_copy(layers->graph);
    for (guint i = 0; i < ids->len; i++) {
        const TarnNode *node = tarn_graph_find(layers->graph, ids->pdata[i]);
        if (!node->type || !tarn_type_input(node->type, "terrain"))
            continue;
        find_terrain(trial, node->id);
        const TarnLink *usual = tarn_node_link(tarn_graph_find(trial, node->id), "terrain");
        if (!tarn_node_link(node, "terrain") || (usual && reads(node, "terrain", usual->from))) {
            tarn_edit_disconnect(graph, node->id, "terrain");
            g_ptr_array_add(released, (char *)node->id);
        }
    }
    return released;
}

static bool settle_in(TarnGraph *graph, const char *id, const GPtrArray *ids,
                      const GPtrArray *analysers, TarnSlot slot, GError **error)
{
    const char *old_scope = tarn_graph_find(graph, id)->parent;
    const char *scope = scope_of(graph, slot);
    for (guint i = 0; i < ids->len && scope != old_scope; i++) {
        const TarnNode *node = tarn_graph_find(graph, ids->pdata[i]);
        if (node->parent == old_scope && tarn_node_is_layer(node))
            tarn_graph_change(graph, node->id)->parent = scope;
    }
    if (!splice(graph, id, id, slot, error))
        return false;
    for (guint i = 0; i < analysers->len; i++)
        find_terrain(graph, analysers->pdata[i]);
    tarn_edit_route_through_ports(graph);
    return true;
}

/* A reader in a stack that ranks higher would draw the layer, and all beneath it, into its own. */
static bool check_landing(const TarnGraph *graph, const char *id, TarnSlot slot, GError **error)
{
    if (!slot.reader || !g_str_equal(slot.port, "in") ||
        !reads(tarn_graph_find(graph, slot.reader), "in", id))
        return true;
    g_autoptr(TarnLayers) after = tarn_layers_new(graph);
    const TarnRow *row = tarn_layers_row(after, id);
    const TarnNode *above = tarn_stack_row(row->stack, row->place - 1)->node;
    return g_str_equal(above->id, slot.reader) ||
           tarn_fail(error,
                     _("%s also lies beneath %s, so it cannot go there. Move a duplicate instead."),
                     tarn_node_title(row->node), tarn_node_title(above));
}

bool tarn_layers_move(TarnGraph *graph, const char *id, TarnSlot slot, GError **error)
{
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    if (!tarn_graph_require(graph, id, error))
        return false;
    const TarnRow *row = tarn_layers_row(before, id);
    const TarnRow *target = tarn_layers_row(before, slot.reader ? slot.reader : slot.over);
    const char *title = tarn_node_title(row->node);
    if (tarn_node_is_locked(row->node))
        return tarn_fail(error, _("%s is locked. Unlock it first."), title);
    if (!tarn_node_is_layer(row->node))
        return tarn_fail(error, _("%s is not a layer, so it cannot be moved among them."), title);
    TarnSlot home = tarn_row_slot(row);
    if ((target == row && (!slot.reader || g_str_equal(slot.port, "in"))) ||
        (slot.reader && g_strcmp0(slot.reader, home.reader) == 0 &&
         g_strcmp0(slot.port, home.port) == 0))
        return true;
    if (target == row || tarn_row_is_within(target, row))
        return tarn_fail(error, _("That would make a cycle: %s cannot go inside itself."), title);
    if (tarn_slot_kind(before, slot) != TARN_SLOT_COLOUR &&
        row->node->type->outputs[0].type == TARN_DATA_COLOUR)
        return tarn_fail(error, _("%s gives a colour, so it can only stand among colours."), title);

    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    tarn_layers_collect(before, id, ids);
    g_autoptr(GPtrArray) analysers = release_terrains(graph, before, ids);
    g_autoptr(GArray) routes = tarn_layers_release_routes(graph);
    lift_out(graph, before, row);
    if (!settle_in(graph, row->node->id, ids, analysers, slot, error))
        return false;
    tarn_layers_rewire_routes(graph, routes);
    return check_landing(graph, row->node->id, slot, error);
}

const char *tarn_layers_duplicate(TarnGraph *graph, const char *id, GError **error)
{
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    if (!tarn_graph_require(graph, id, error))
        return NULL;
    const TarnRow *row = tarn_layers_row(before, id);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    tarn_layers_collect(before, id, ids);
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(graph, ids);
    g_autoptr(GHashTable) new_ids = tarn_edit_paste(graph, fragment, row->node->parent);
    for (guint i = 0; i < ids->len; i++) {
        TarnNode *node = tarn_graph_change(graph, g_hash_table_lookup(new_ids, ids->pdata[i]));
        node->placed = false;
        node->position[0] = node->position[1] = 0;
    }
    const char *copy = g_hash_table_lookup(new_ids, id);
    if (!tarn_node_is_layer(row->node))
        return copy;
    tarn_edit_disconnect(graph, copy, "in");
    if (!splice(graph, copy, copy, tarn_row_slot(row), error))
        return NULL;
    tarn_edit_route_through_ports(graph);
    return copy;
}

void tarn_layers_delete(TarnGraph *graph, const char *id)
{
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    tarn_layers_collect(before, id, ids);
    g_autoptr(GArray) routes = tarn_layers_release_routes(graph);
    for (guint i = 0; i < ids->len; i++)
        tarn_edit_remove_node(graph, ids->pdata[i], true);
    tarn_layers_rewire_routes(graph, routes);
}
