#include "core/graph/node.h"

#include <string.h>

static GVariant *empty_object(void)
{
    return g_variant_ref_sink(g_variant_new_array(G_VARIANT_TYPE("{sv}"), NULL, 0));
}

static void derive_type(TarnNode *node)
{
    if (node->type && node->type->derive)
        node->type = node->type->derive(node->params);
}

TarnNode *tarn_node_new(const char *id, const char *type_key, int version)
{
    TarnNode *node = g_atomic_rc_box_new0(TarnNode);
    node->id = g_intern_string(id);
    node->type_key = g_intern_string(type_key);
    node->version = version;
    node->type = tarn_registry_find(type_key, version);
    node->params = empty_object();
    node->editor = empty_object();
    node->links = g_array_new(FALSE, FALSE, sizeof(TarnLink));
    derive_type(node);
    return node;
}

TarnNode *tarn_node_clone(const TarnNode *node)
{
    TarnNode *clone = g_atomic_rc_box_new(TarnNode);
    *clone = *node;
    clone->name = g_strdup(node->name);
    g_variant_ref(clone->params);
    g_variant_ref(clone->editor);
    tarn_blobs_ref(clone->blobs);
    clone->links = g_array_copy(node->links);
    clone->sealed = false;
    clone->problem = NULL;
    clone->values = NULL;
    clone->value_keys = NULL;
    clone->block = NULL;
    return clone;
}

TarnNode *tarn_node_ref(const TarnNode *node)
{
    return g_atomic_rc_box_acquire((TarnNode *)node);
}

static void clear_node(void *data)
{
    TarnNode *node = data;
    g_free(node->name);
    g_variant_unref(node->params);
    g_variant_unref(node->editor);
    tarn_blobs_unref(node->blobs);
    g_array_unref(node->links);
    g_free(node->problem);
    g_free(node->values);
    g_free(node->value_keys);
    g_clear_pointer(&node->block, g_byte_array_unref);
}

void tarn_node_unref(TarnNode *node)
{
    g_atomic_rc_box_release_full(node, clear_node);
}

bool tarn_node_id_check(const char *id, GError **error)
{
    bool good = *id && strlen(id) <= 128 && g_utf8_validate(id, -1, NULL);
    for (const char *c = id; good && *c; c++)
        good = (unsigned char)*c >= ' ' && *c != '.' && *c != '=';
    return good || tarn_fail(error,
                             _("“%s” cannot be a node's id. Use 1 to 128 characters, without dots "
                               "or equals signs."),
                             id);
}

bool tarn_node_equal(const TarnNode *a, const TarnNode *b)
{
    return a == b ||
           (a->id == b->id && a->type_key == b->type_key && a->version == b->version &&
            a->ordinal == b->ordinal && g_strcmp0(a->name, b->name) == 0 &&
            a->parent == b->parent && a->placed == b->placed && a->position[0] == b->position[0] &&
            a->position[1] == b->position[1] && a->link_order == b->link_order &&
            a->links->len == b->links->len &&
            (!a->links->len ||
             memcmp(a->links->data, b->links->data, a->links->len * sizeof(TarnLink)) == 0) &&
            tarn_blobs_equal(a->blobs, b->blobs) && tarn_value_equal(a->params, b->params) &&
            tarn_value_equal(a->editor, b->editor));
}

static void put_member(GVariant **object, const char *key, GVariant *value)
{
    GVariant *old = *object;
    *object = g_variant_ref_sink(tarn_object_with(old, key, value));
    g_variant_unref(old);
}

void tarn_node_put_param(TarnNode *node, const char *key, GVariant *value)
{
    g_assert(!node->sealed);
    put_member(&node->params, key, value);
    derive_type(node);
}

void tarn_node_put_editor(TarnNode *node, const char *key, GVariant *value)
{
    g_assert(!node->sealed);
    put_member(&node->editor, key, value);
}

void tarn_node_put_blobs(TarnNode *node, GHashTable *changes)
{
    g_assert(!node->sealed);
    g_autoptr(TarnBlobs) old = node->blobs;
    node->blobs = tarn_blobs_with(old, changes);
}

void tarn_node_take_substance(TarnNode *node, const TarnNode *from)
{
    g_assert(!node->sealed);
    node->type_key = from->type_key;
    node->version = from->version;
    node->type = from->type;
    node->parent = from->parent;
    node->link_order = from->link_order;
    g_free(node->name);
    node->name = g_strdup(from->name);
    g_variant_unref(node->params);
    node->params = g_variant_ref(from->params);
    g_array_unref(node->links);
    node->links = g_array_copy(from->links);
}

void tarn_node_put_link(TarnNode *node, const char *port, const char *from, const char *from_port)
{
    g_assert(!node->sealed);
    TarnLink link = {g_intern_string(port), g_intern_string(from), g_intern_string(from_port)};
    guint i = 0;
    while (i < node->links->len && strcmp(tarn_node_link_at(node, i)->port, link.port) < 0)
        i++;
    if (i < node->links->len && tarn_node_link_at(node, i)->port == link.port)
        g_array_remove_index(node->links, i);
    if (from)
        g_array_insert_val(node->links, i, link);
}

static char *describe_unknown_type(const TarnNode *node)
{
    if (tarn_registry_find(node->type_key, 0))
        return g_strdup_printf(_("Version %d of the node type “%s” is from a newer Tarn. Update "
                                 "Tarn to use it."),
                               node->version, node->type_key);
    return g_strdup_printf(_("The node type “%s” is unknown. Check its spelling against “tarn-cli "
                             "nodes”, or update Tarn."),
                           node->type_key);
}

char *tarn_node_describe_unknown(const TarnNode *node, const char *key)
{
    if (!node->type)
        return describe_unknown_type(node);
    g_autoptr(GString) known = g_string_new(NULL);
    for (int i = 0; i < node->type->param_count; i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", node->type->params[i].key);
    return g_strdup_printf(_("%s has no parameter “%s”. It has: %s."), node->type_key, key,
                           known->str);
}

void tarn_node_list_problems(const TarnNode *node, GPtrArray *problems)
{
    if (!node->type)
        g_ptr_array_add(problems, describe_unknown_type(node));
    for (size_t i = 0; node->type && i < tarn_value_length(node->params); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(node->params, i, &key);
        const TarnParam *param = tarn_type_param(node->type, key);
        g_autoptr(GError) error = NULL;
        if (!param)
            g_ptr_array_add(problems, tarn_node_describe_unknown(node, key));
        else if (!tarn_param_check(param, value, &error))
            g_ptr_array_insert(problems, 0, g_strdup(error->message));
    }
}

/* Returns whether every value that was set is legal. */
static bool resolve_values(TarnNode *node)
{
    bool legal = true;
    node->values = g_new0(GVariant *, (size_t)node->type->param_count + 1);
    for (int i = 0; i < node->type->param_count; i++) {
        const TarnParam *param = &node->type->params[i];
        GVariant *value = tarn_object_get(node->params, param->key);
        bool good = value && tarn_param_check(param, value, NULL);
        node->values[i] = good ? value : tarn_param_default(param);
        legal &= good || !value;
    }
    return legal;
}

void tarn_node_seal(TarnNode *node)
{
    if (node->sealed)
        return;
    node->sealed = true;
    derive_type(node);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    tarn_node_list_problems(node, problems);
    node->problem = problems->len ? g_ptr_array_steal_index(problems, 0) : NULL;
    const TarnNodeType *type = node->type;
    node->foreign = (!type || resolve_values(node)) && node->problem;
    if (!type)
        return;
    node->block = g_byte_array_new();
    node->value_keys = g_new0(TarnKey, (size_t)type->own_param_count + 1);
    for (int i = 0; i < type->own_param_count; i++) {
        tarn_param_pack(&type->params[i], node->values[i], node->block);
        if (type->params[i].type != TARN_PARAM_FILE)
            node->value_keys[i] = tarn_param_digest(&type->params[i], node->values[i]);
    }
    node->key = tarn_node_key_of(node, NULL);
}

TarnKey tarn_node_key_of(const TarnNode *node, const char *params)
{
    const TarnNodeType *type = node->type;
    g_auto(GStrv) listed = g_strsplit(params ? params : "", " ", -1);
    bool others = !params || *params == '-';
    for (char **key = listed; *key; key++) {
        memmove(*key, *key + others, strlen(*key + others) + 1);
        g_assert(others || tarn_type_param(type, *key));
    }
    TarnKey key = tarn_key_add_text((TarnKey){(uint64_t)type->version}, type->key);
    for (int i = 0; i < type->own_param_count; i++)
        if ((bool)g_strv_contains((const char *const *)listed, type->params[i].key) != others)
            key = tarn_key_add(key, &node->value_keys[i], sizeof key);
    return key;
}

const TarnLink *tarn_node_link(const TarnNode *node, const char *port)
{
    for (guint i = 0; i < node->links->len; i++)
        if (g_str_equal(tarn_node_link_at(node, i)->port, port))
            return tarn_node_link_at(node, i);
    return NULL;
}

GPtrArray *tarn_node_input_keys(const TarnNode *node)
{
    GPtrArray *keys = g_ptr_array_new();
    for (int i = 0; node->type && i < node->type->input_count; i++) {
        const TarnPort *port = &node->type->inputs[i];
        int last = 0;
        for (guint k = 0; port->repeats && k < node->links->len; k++)
            last = MAX(last, tarn_port_instance_number(port, tarn_node_link_at(node, k)->port));
        for (int number = 1; number <= last + 1; number++) {
            const char *key = tarn_port_instance(port, number);
            if (tarn_port_instance_number(port, key))
                g_ptr_array_add(keys, (char *)key);
        }
    }
    /* Wires to ports that we do not know still need a place to end. */
    for (guint i = 0; i < node->links->len; i++)
        if (!g_ptr_array_find(keys, tarn_node_link_at(node, i)->port, NULL))
            g_ptr_array_add(keys, (char *)tarn_node_link_at(node, i)->port);
    return keys;
}

GVariant *tarn_node_value(const TarnNode *node, const char *key)
{
    const TarnParam *param = tarn_type_param(node->type, key);
    g_assert(param);
    if (node->sealed)
        return node->values[param - node->type->params];
    GVariant *value = tarn_object_get(node->params, key);
    return value && tarn_param_check(param, value, NULL) ? value : tarn_param_default(param);
}

double tarn_node_number(const TarnNode *node, const char *key)
{
    return tarn_value_as_number(tarn_node_value(node, key));
}

const char *tarn_node_text(const TarnNode *node, const char *key)
{
    return g_variant_get_string(tarn_node_value(node, key), NULL);
}

int tarn_node_choice(const TarnNode *node, const char *key)
{
    return tarn_param_choice_index(tarn_type_param(node->type, key), tarn_node_text(node, key));
}

bool tarn_node_shows_param(const TarnNode *node, const TarnParam *param)
{
    if (!param->shown_if)
        return true;
    g_autofree char *key = g_strndup(param->shown_if, strcspn(param->shown_if, "="));
    return tarn_param_is_shown_by(param, tarn_node_value(node, key));
}

bool tarn_node_has_role(const TarnNode *node, TarnRole role)
{
    return node->type && node->type->role == role;
}

bool tarn_node_is_hidden(const TarnNode *node)
{
    return node->type && tarn_type_is_internal(node->type) && !node->type->output_count;
}

bool tarn_node_is_layer(const TarnNode *node)
{
    return node->type && tarn_type_is_layer(node->type);
}

bool tarn_node_is_raster(const TarnNode *node, TarnRasterRole role)
{
    return tarn_node_has_role(node, TARN_ROLE_RASTER) &&
           tarn_node_choice(node, "role") == (int)role;
}

bool tarn_node_is_bypassed(const TarnNode *node)
{
    return tarn_node_is_layer(node) && tarn_node_number(node, "bypass") != 0;
}

const char *tarn_node_title(const TarnNode *node)
{
    if (node->name)
        return node->name;
    size_t length = strlen(node->type_key);
    bool generated = g_str_has_prefix(node->id, node->type_key) &&
                     (node->id[length] == '-' || node->id[length] == '\0');
    bool names_files = tarn_node_has_role(node, TARN_ROLE_RASTER);
    return generated && node->type && !names_files ? _(node->type->label) : node->id;
}
