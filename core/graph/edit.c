#include "core/graph/edit.h"

#include "core/graph/analysis.h"
#include "core/layers/edit.h"

#include <math.h>
#include <string.h>

const char *tarn_edit_new_id(const TarnGraph *graph, const char *type_key)
{
    static const char letters[] = "23456789abcdefghijkmnpqrstuvwxyz";
    g_autofree char *stem = g_strndup(type_key, 64); /* an unknown type's may be any text */
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    for (;;) {
        g_autoptr(GString) id = g_string_new(stem);
        g_string_append_c(id, '-');
        for (int i = 0; i < 6; i++)
            g_string_append_c(id, letters[g_random_int_range(0, sizeof letters - 1)]);
        if (!tarn_graph_find(graph, id->str))
            return g_intern_string(id->str);
    }
}

const char *tarn_edit_add_node(TarnGraph *graph, const char *type_key, const char *id,
                               GError **error)
{
    const TarnNodeType *type = tarn_registry_find(type_key, 0);
    if (!type) {
        tarn_fail(error, _("There is no node type “%s”. “tarn-cli nodes” lists them."), type_key);
        return NULL;
    }
    id = id ? g_intern_string(id) : tarn_edit_new_id(graph, type_key);
    return tarn_graph_add(graph, tarn_node_new(id, type_key, type->version), error) ? id : NULL;
}

void tarn_edit_centre_in_world(TarnGraph *graph, const char *id)
{
    const double *size_m = graph->world.size_m;
    if (tarn_type_param(tarn_graph_find(graph, id)->type, "center"))
        tarn_edit_set_param(graph, id, "center",
                            tarn_value_numbers((double[]){size_m[0] / 2, size_m[1] / 2}, 2), NULL);
}

static const TarnLink *link_beneath(const TarnNode *node)
{
    return tarn_node_link(node, "in");
}

/* readers has, for each node that is to go, the ids of those that read it or once did. */
static void note_reader(GHashTable *readers, const char *source, const char *reader)
{
    GPtrArray *list = g_hash_table_lookup(readers, source);
    if (list)
        g_ptr_array_add(list, (char *)reader);
}

static void cut_wires_from(TarnGraph *graph, const char *id, bool bridge, GHashTable *readers)
{
    g_autoptr(TarnNode) gone = tarn_node_ref(tarn_graph_find(graph, id));
    const TarnLink *beneath = bridge ? link_beneath(gone) : NULL;
    if (beneath && beneath->from == gone->id)
        beneath = NULL;
    const GPtrArray *list = g_hash_table_lookup(readers, gone->id);
    for (guint i = 0; i < list->len; i++) {
        const char *reader = list->pdata[i];
        for (guint k = tarn_graph_find(graph, reader)->links->len; reader != gone->id && k-- > 0;) {
            TarnLink link = *tarn_node_link_at(tarn_graph_find(graph, reader), k);
            if (link.from != gone->id)
                continue;
            TarnNode *node = tarn_graph_change(graph, reader);
            bool bridged = beneath && tarn_graph_reads_main(graph, &link);
            tarn_node_put_link(node, link.port, bridged ? beneath->from : NULL,
                               bridged ? beneath->from_port : NULL);
            if (bridged)
                note_reader(readers, beneath->from, reader);
            /* The row above takes the removed row's claim; other readers keep behind it. */
            if (g_str_equal(link.port, "in"))
                node->link_order =
                    bridged ? (int)MIN((int64_t)node->link_order + gone->link_order, 1000000000)
                            : 0;
        }
    }
}

void tarn_edit_remove_nodes(TarnGraph *graph, const GPtrArray *ids, bool bridge)
{
    g_autoptr(GHashTable) going = tarn_graph_with_members(graph, ids);
    g_autoptr(GHashTable) readers =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GList) each = g_hash_table_get_keys(going);
    for (GList *id = each; id; id = id->next)
        g_hash_table_insert(readers, id->data, g_ptr_array_new());
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        for (guint k = 0; k < node->links->len; k++)
            note_reader(readers, tarn_node_link_at(node, k)->from, node->id);
    }
    g_autoptr(TarnLayers) before = bridge ? tarn_layers_new(graph) : NULL;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (g_hash_table_contains(going, tarn_graph_at(graph, i)->id))
            cut_wires_from(graph, tarn_graph_at(graph, i)->id, bridge, readers);
    tarn_graph_remove_all(graph, going);
    if (before)
        tarn_layers_keep_homes(graph, before, NULL);
}

void tarn_edit_remove_node(TarnGraph *graph, const char *id, bool bridge)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (char *)id);
    tarn_edit_remove_nodes(graph, ids, bridge);
}

void tarn_edit_move_node(TarnGraph *graph, const char *id, double x, double y)
{
    TarnNode *node = tarn_graph_change(graph, id);
    if (!node)
        return;
    node->placed = true;
    node->position[0] = round(x);
    node->position[1] = round(y);
}

void tarn_edit_rename_node(TarnGraph *graph, const char *id, const char *name)
{
    TarnNode *node = tarn_graph_change(graph, id);
    if (!node)
        return;
    g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(name ? name : "", -1));
    g_free(node->name);
    node->name = *trimmed ? g_steal_pointer(&trimmed) : NULL;
}

void tarn_edit_set_editor_state(TarnGraph *graph, const char *id, const char *key, GVariant *value)
{
    g_autoptr(GVariant) held = value ? g_variant_ref_sink(value) : NULL;
    TarnNode *node = tarn_graph_change(graph, id);
    if (node)
        tarn_node_put_editor(node, key, held);
}

static const TarnParam *require_param(const TarnGraph *graph, const char *id, const char *key,
                                      GError **error)
{
    const TarnNode *node = tarn_graph_require(graph, id, error);
    const TarnParam *param = node && node->type ? tarn_type_param(node->type, key) : NULL;
    if (node && !param) {
        g_autofree char *problem = tarn_node_describe_unknown(node, key);
        tarn_fail(error, "%s", problem);
    }
    return param;
}

/* After a node's type was derived anew: drops the values and wires that no longer have a place. */
static void drop_outgrown(TarnNode *node, const TarnNodeType *old)
{
    for (const TarnParam *was = old->params; was->key; was++) {
        const TarnParam *param = tarn_type_param(node->type, was->key);
        GVariant *value = tarn_object_get(node->params, was->key);
        if (value && (!param || !tarn_param_check(param, value, NULL)))
            tarn_node_put_param(node, was->key, NULL);
    }
    for (const TarnPort *was = old->inputs; was->key; was++)
        if (!tarn_type_input(node->type, was->key))
            tarn_node_put_link(node, was->key, NULL, NULL);
}

bool tarn_edit_set_param(TarnGraph *graph, const char *id, const char *key, GVariant *value,
                         GError **error)
{
    g_autoptr(GVariant) held = value ? g_variant_ref_sink(value) : NULL;
    if (!tarn_graph_require(graph, id, error))
        return false;
    if (held) {
        const TarnParam *param = require_param(graph, id, key, error);
        if (!param || !tarn_param_check(param, held, error))
            return false;
    }
    TarnNode *node = tarn_graph_change(graph, id);
    const TarnNodeType *old = node->type;
    tarn_node_put_param(node, key, held);
    if (node->type != old)
        drop_outgrown(node, old);
    return true;
}

bool tarn_edit_assign(TarnGraph *graph, const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    const char *dot = strchr(assignment, '.');
    if (!equals || !dot || dot > equals)
        return tarn_fail(error, _("It must have the form NODE.PARAM=VALUE."));
    g_autofree char *id = g_strndup(assignment, (gsize)(dot - assignment));
    g_autofree char *key = g_strndup(dot + 1, (gsize)(equals - dot - 1));
    const TarnParam *param = require_param(graph, id, key, error);
    g_autoptr(GVariant) value = param ? tarn_param_parse(param, equals + 1, error) : NULL;
    return value && tarn_edit_set_param(graph, id, key, value, error);
}

bool tarn_edit_apply_preset(TarnGraph *graph, const char *id, GVariant *values, GError **error)
{
    const TarnNode *node = tarn_graph_require(graph, id, error);
    if (!node)
        return false;
    const TarnNodeType *type = node->type;
    for (const TarnPreset *preset = type ? type->presets : NULL; preset && preset->key; preset++) {
        g_autoptr(GVariant) others = tarn_json_parse(preset->json, -1, NULL);
        for (size_t i = 0; i < tarn_value_length(others); i++) {
            const char *key = NULL;
            tarn_object_entry(others, i, &key);
            if (!tarn_object_get(values, key))
                tarn_edit_set_param(graph, id, key, NULL, NULL);
        }
    }
    for (size_t i = 0; i < tarn_value_length(values); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(values, i, &key);
        if (!tarn_edit_set_param(graph, id, key, value, error))
            return false;
    }
    return true;
}

/* Later than that of every other wire from this source to an `in`. */
static int next_link_order(const TarnGraph *graph, const TarnNode *reader, const char *from)
{
    int order = 0;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *other = tarn_graph_at(graph, i);
        const TarnLink *link = link_beneath(other);
        if (other->id != reader->id && link && link->from == from)
            order = MAX(order, other->link_order + (other->ordinal > reader->ordinal));
    }
    return order;
}

bool tarn_edit_connect(TarnGraph *graph, const char *from, const char *from_port, const char *to,
                       const char *port, GError **error)
{
    const TarnNode *source = tarn_graph_require(graph, from, error);
    const TarnNode *reader = source ? tarn_graph_require(graph, to, error) : NULL;
    if (!reader)
        return false;
    if (source == reader)
        return tarn_fail(error, _("A node cannot read itself."));
    if (tarn_graph_depends_on(graph, from, to))
        return tarn_fail(error, _("That would make a cycle: %s already depends on %s."),
                         tarn_node_title(source), tarn_node_title(reader));
    TarnLink link = {port, source->id, from_port};
    if (!tarn_link_check(graph, reader, &link, tarn_graph_output_type(graph, from, from_port),
                         error))
        return false;

    TarnNode *node = tarn_graph_change(graph, to);
    const TarnLink *old = tarn_node_link(node, port);
    if (g_str_equal(port, "in") && !(old && old->from == source->id))
        node->link_order = next_link_order(graph, node, source->id);
    tarn_node_put_link(node, port, from, tarn_graph_reads_main(graph, &link) ? NULL : from_port);
    return true;
}

void tarn_edit_disconnect(TarnGraph *graph, const char *to, const char *port)
{
    TarnNode *node = tarn_graph_change(graph, to);
    if (!node)
        return;
    if (g_str_equal(port, "in"))
        node->link_order = 0;
    tarn_node_put_link(node, port, NULL, NULL);
}

const char *tarn_edit_through_port(const TarnNodeType *type)
{
    if (!type || type->input_count == 0)
        return NULL;
    for (int i = 0; i < type->input_count; i++)
        if (type->role == TARN_ROLE_ANALYSER && !type->inputs[i].optional)
            return type->inputs[i].key;
    return type->inputs[0].key;
}

bool tarn_edit_insert_on_wire(TarnGraph *graph, const char *id, const char *to, const char *port,
                              GError **error)
{
    const TarnNode *node = tarn_graph_require(graph, id, error);
    const TarnNode *reader = node ? tarn_graph_require(graph, to, error) : NULL;
    if (!reader)
        return false;
    const char *through = tarn_edit_through_port(node->type);
    if (!through)
        return tarn_fail(error, _("%s has no input for the wire."), tarn_node_title(node));
    const TarnLink *wire = tarn_node_link(reader, port);
    if (!wire)
        return tarn_edit_connect(graph, id, NULL, to, port, error);
    const char *node_id = node->id;
    TarnLink old = *wire;
    int order = reader->link_order;
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    if (!tarn_edit_connect(graph, old.from, old.from_port, id, through, error) ||
        !tarn_edit_connect(graph, id, NULL, to, old.port, error))
        return false;
    if (g_str_equal(old.port, "in") && g_str_equal(through, "in"))
        tarn_edit_take_claim(graph, id, order);
    tarn_layers_keep_homes(graph, before, node_id);
    return true;
}

void tarn_edit_take_claim(TarnGraph *graph, const char *id, int order)
{
    TarnNode *node = tarn_graph_change(graph, id);
    const TarnLink *link = link_beneath(node);
    node->link_order = order;
    /* Ties go to the node that stands first in the file, which a new node does not. */
    for (int i = 0; link && i < tarn_graph_count(graph); i++) {
        const TarnNode *other = tarn_graph_at(graph, i);
        const TarnLink *rival = link_beneath(other);
        if (other != node && rival && rival->from == link->from && other->link_order >= order)
            tarn_graph_change(graph, other->id)->link_order++;
    }
}
