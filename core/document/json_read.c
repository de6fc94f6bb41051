#include "core/document/json_form.h"

#include "core/document/project.h"
#include "core/graph/size.h"

#include <math.h>
#include <string.h>

/* A misspelt key would be dropped in silence, and with it some of the user's work. */
static bool check_keys(GVariant *object, const char *what, const char *known, GError **error)
{
    if (!tarn_value_is_object(object))
        return tarn_fail(error, _("%s must be a JSON object."), what);
    g_auto(GStrv) keys = g_strsplit(known, ", ", -1);
    for (size_t i = 0; i < tarn_value_length(object); i++) {
        const char *key = NULL;
        tarn_object_entry(object, i, &key);
        if (!g_strv_contains((const char *const *)keys, key))
            return tarn_fail(error, _("%s has the unknown key “%s”. Its keys are: %s."), what, key,
                             known);
    }
    return true;
}

/* These leave the result alone if the key is absent. */

static bool read_pair(GVariant *object, const char *key, double pair[2], GError **error)
{
    GVariant *value = tarn_object_get(object, key);
    return !value || tarn_value_as_numbers(value, pair, 2) ||
           tarn_fail(error, _("“%s” must be a list of two numbers."), key);
}

static bool read_number(GVariant *object, const char *key, double *number, GError **error)
{
    GVariant *value = tarn_object_get(object, key);
    if (value && !tarn_value_is_number(value))
        return tarn_fail(error, _("“%s” must be a number."), key);
    if (value)
        *number = tarn_value_as_number(value);
    return true;
}

static bool to_count(double number, const char *key, int least, int *count, GError **error)
{
    if (number != floor(number) || number < least || number > 1e9)
        return tarn_fail(error,
                         _("“%s” is %.10g, but must be a whole number from %d, within reason."),
                         key, number, least);
    *count = (int)number;
    return true;
}

static bool read_count(GVariant *object, const char *key, int least, int *count, GError **error)
{
    double number = *count;
    return read_number(object, key, &number, error) && to_count(number, key, least, count, error);
}

static bool read_text(GVariant *object, const char *key, const char **text, GError **error)
{
    *text = tarn_object_text(object, key);
    return *text || !tarn_object_get(object, key) || tarn_fail(error, _("“%s” must be text."), key);
}

static bool read_object(GVariant *object, const char *key, GVariant **member, GError **error)
{
    *member = tarn_object_get(object, key);
    return !*member || tarn_value_is_object(*member) ||
           tarn_fail(error, _("“%s” must be a JSON object."), key);
}

static bool read_georeference(GVariant *json, TarnGeoreference *place, GError **error)
{
    const char *crs = NULL;
    place->unit_m = 1;
    if (!check_keys(json, "georeference", "crs, origin, unit_m", error) ||
        !read_text(json, "crs", &crs, error) || !read_pair(json, "origin", place->origin, error) ||
        !read_number(json, "unit_m", &place->unit_m, error))
        return false;
    place->crs = g_intern_string(crs);
    return place->unit_m > 0 || tarn_fail(error, _("“unit_m” must be above 0."));
}

bool tarn_world_from_json(GVariant *json, TarnWorld *world, GError **error)
{
    double samples[2] = {world->samples.width, world->samples.height};
    GVariant *georeference = tarn_object_get(json, "georeference");
    if (!check_keys(json, "world", "size_m, samples, sea_level_m, georeference", error) ||
        !read_pair(json, "size_m", world->size_m, error) ||
        !read_pair(json, "samples", samples, error) ||
        !to_count(samples[0], "samples", TARN_MIN_SAMPLES, &world->samples.width, error) ||
        !to_count(samples[1], "samples", TARN_MIN_SAMPLES, &world->samples.height, error) ||
        !read_number(json, "sea_level_m", &world->sea_level_m, error) ||
        (georeference && !read_georeference(georeference, &world->georeference, error)) ||
        !tarn_world_check(world, error))
        return false;
    if (!tarn_object_get(json, "samples"))
        world->samples = tarn_world_grid(world, world->samples.width);
    return true;
}

static bool read_links(GVariant *inputs, TarnNode *node, GError **error)
{
    for (size_t i = 0; i < tarn_value_length(inputs); i++) {
        const char *port = NULL;
        GVariant *source = tarn_object_entry(inputs, i, &port);
        if (!tarn_value_is_text(source))
            return tarn_fail(error, _("The input “%s” must be text, as NODE or NODE.PORT."), port);
        g_auto(GStrv) parts = g_strsplit(g_variant_get_string(source, NULL), ".", 2);
        tarn_node_put_link(node, port, parts[0] ? parts[0] : "", parts[0] ? parts[1] : NULL);
    }
    return true;
}

static void replace_object(GVariant **held, GVariant *object)
{
    if (!object)
        return;
    g_variant_unref(*held);
    *held = g_variant_ref(object);
}

static GBytes *decode_base64(GVariant *text)
{
    gsize size = 0;
    guchar *data = g_base64_decode(g_variant_get_string(text, NULL), &size);
    return g_bytes_new_take(data, size);
}

static bool read_blobs(GVariant *json, TarnNode *node, GError **error)
{
    GVariant *data = NULL;
    if (!read_object(json, "data", &data, error))
        return false;
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    for (size_t i = 0; i < tarn_value_length(data); i++) {
        const char *name = NULL;
        GVariant *base64 = tarn_object_entry(data, i, &name);
        if (!tarn_value_is_text(base64))
            return tarn_fail(error, _("Its data “%s” must be base64 text."), name);
        tarn_blob_changes_put(changes, name, decode_base64(base64));
    }
    tarn_node_put_blobs(node, changes);
    return true;
}

TarnNode *tarn_node_from_json(GVariant *json, GError **error)
{
    const char *id = NULL;
    const char *type = NULL;
    const char *name = NULL;
    const char *parent = NULL;
    GVariant *inputs = NULL;
    GVariant *params = NULL;
    GVariant *editor = NULL;
    int version = 1;
    if (!check_keys(
            json, _("It"),
            "id, type, version, name, parent, inputs, link_order, params, position, editor, data",
            error) ||
        !read_text(json, "id", &id, error) || !read_text(json, "type", &type, error) ||
        !read_text(json, "name", &name, error) || !read_text(json, "parent", &parent, error) ||
        !read_count(json, "version", 1, &version, error) ||
        !read_object(json, "inputs", &inputs, error) ||
        !read_object(json, "params", &params, error) ||
        !read_object(json, "editor", &editor, error))
        return NULL;
    if (!id || !type) {
        tarn_fail(error, _("It needs an “id” and a “type”."));
        return NULL;
    }
    if (!tarn_check_member_count(id, tarn_value_length(inputs), error))
        return NULL;

    g_autoptr(TarnNode) node = tarn_node_new(id, type, version);
    node->name = g_strdup(name);
    node->parent = g_intern_string(parent);
    node->placed = tarn_object_get(json, "position") != NULL;
    replace_object(&node->params, params);
    if (node->type && node->type->derive)
        node->type = node->type->derive(node->params);
    replace_object(&node->editor, editor);
    if (!read_pair(json, "position", node->position, error) ||
        !read_count(json, "link_order", 0, &node->link_order, error) ||
        !read_links(inputs, node, error) || !read_blobs(json, node, error))
        return NULL;
    return g_steal_pointer(&node);
}

static bool read_nodes(GVariant *list, TarnGraph *graph, GError **error)
{
    if (list && !tarn_value_is_list(list))
        return tarn_fail(error, _("“nodes” must be a list."));
    if (!tarn_check_node_count(tarn_value_length(list), error))
        return false;
    for (size_t i = 0; i < tarn_value_length(list); i++) {
        GVariant *json = tarn_list_get(list, i);
        TarnNode *node = tarn_node_from_json(json, error);
        if (!node) {
            const char *id = tarn_object_text(json, "id");
            g_prefix_error(error, _("Node %zu (%s): "), i + 1, id ? id : _("no id"));
        }
        if (!node || !tarn_graph_add(graph, node, error))
            return false;
    }
    return tarn_graph_check_size(graph, error);
}

/* GLib would skip what is wrong in it, and so shift all that follows. */
static bool is_base64(GVariant *value)
{
    if (!tarn_value_is_text(value))
        return false;
    size_t digits = 0;
    for (const char *at = g_variant_get_string(value, NULL); *at; at++)
        if (g_ascii_isalnum(*at) || strchr("+/=", *at))
            digits++;
        else if (!g_ascii_isspace(*at))
            return false;
    return digits % 4 == 0;
}

static bool read_files(GVariant *files, TarnGraph *graph, GError **error)
{
    for (size_t i = 0; i < tarn_value_length(files); i++) {
        const char *path = NULL;
        GVariant *base64 = tarn_object_entry(files, i, &path);
        if (!is_base64(base64))
            return tarn_fail(error, _("The packed file “%s” must be base64 text."), path);
        g_hash_table_insert(graph->files, (char *)g_intern_string(path), decode_base64(base64));
    }
    return true;
}

TarnGraph *tarn_json_form_parse(const char *text, gssize length, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GVariant) json = tarn_json_parse(text, length, &cause);
    if (!json) {
        tarn_fail(error, _("Its JSON is damaged (%s). Mend it in a text editor."), cause->message);
        return NULL;
    }
    double version = tarn_value_as_number(tarn_object_get(json, "tarn"));
    g_autoptr(TarnGraph) graph = tarn_graph_new();
    GVariant *world = tarn_object_get(json, "world");
    GVariant *files = NULL;
    if (!tarn_project_check_version((int64_t)CLAMP(ceil(version), 0, 1e15), error) ||
        !check_keys(json, _("The project"), "tarn, world, nodes, files", error) ||
        (world && !tarn_world_from_json(world, &graph->world, error)) ||
        !read_nodes(tarn_object_get(json, "nodes"), graph, error) ||
        !read_object(json, "files", &files, error) || !read_files(files, graph, error))
        return NULL;
    return g_steal_pointer(&graph);
}
