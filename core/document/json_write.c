#include "core/document/json_form.h"

#include <string.h>

GVariant *tarn_world_to_json(const TarnWorld *world)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add(&json, "size_m", tarn_value_numbers(world->size_m, 2));
    tarn_object_add(&json, "samples",
                    tarn_value_numbers((double[]){world->samples.width, world->samples.height}, 2));
    if (world->sea_level_m != 0)
        tarn_object_add_number(&json, "sea_level_m", world->sea_level_m);
    if (world->georeference.unit_m > 0)
        tarn_object_add(&json, "georeference", tarn_georeference_value(&world->georeference));
    return g_variant_builder_end(&json);
}

GVariant *tarn_georeference_value(const TarnGeoreference *place)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add(&json, "origin", tarn_value_numbers(place->origin, 2));
    if (place->unit_m != 1)
        tarn_object_add_number(&json, "unit_m", place->unit_m);
    tarn_object_add_text(&json, "crs", place->crs);
    return g_variant_builder_end(&json);
}

static GVariant *inputs_value(const TarnNode *node)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    g_autoptr(GPtrArray) keys = tarn_node_input_keys(node);
    for (guint i = 0; i < keys->len; i++) {
        const TarnLink *link = tarn_node_link(node, keys->pdata[i]);
        g_autofree char *source = link ? g_strjoin(".", link->from, link->from_port, NULL) : NULL;
        tarn_object_add_text(&json, keys->pdata[i], source);
    }
    return g_variant_builder_end(&json);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static GVariant *params_value(const TarnNode *node)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    for (int i = 0; node->type && i < node->type->param_count; i++) {
        const char *key = node->type->params[i].key;
        tarn_object_add(&json, key, tarn_object_get(node->params, key));
    }
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (size_t i = 0; i < tarn_value_length(node->params); i++) {
        const char *key = NULL;
        tarn_object_entry(node->params, i, &key);
        if (!node->type || !tarn_type_param(node->type, key))
            g_ptr_array_add(unknown, (char *)key);
    }
    g_ptr_array_sort(unknown, compare_keys);
    for (guint i = 0; i < unknown->len; i++)
        tarn_object_add(&json, unknown->pdata[i], tarn_object_get(node->params, unknown->pdata[i]));
    return g_variant_builder_end(&json);
}

GVariant *tarn_node_to_json(const TarnNode *node)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&json, "id", node->id);
    tarn_object_add_text(&json, "type", node->type_key);
    if (node->version != 1)
        tarn_object_add_number(&json, "version", node->version);
    tarn_object_add_text(&json, "name", node->name);
    tarn_object_add_text(&json, "parent", node->parent);
    if (node->links->len)
        tarn_object_add(&json, "inputs", inputs_value(node));
    if (node->link_order)
        tarn_object_add_number(&json, "link_order", node->link_order);
    if (tarn_value_length(node->params))
        tarn_object_add(&json, "params", params_value(node));
    if (node->placed)
        tarn_object_add(&json, "position", tarn_value_numbers(node->position, 2));
    if (tarn_value_length(node->editor))
        tarn_object_add(&json, "editor", node->editor);
    return g_variant_builder_end(&json);
}

static GVariant *base64_value(GBytes *bytes)
{
    gsize size = 0;
    const guchar *data = g_bytes_get_data(bytes, &size);
    return g_variant_new_take_string(g_base64_encode(data, size));
}

static GVariant *files_value(GHashTable *files)
{
    GVariantBuilder json = TARN_OBJECT_BUILDER;
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    for (GList *path = paths; path; path = path->next) {
        tarn_object_add(&json, path->data, base64_value(g_hash_table_lookup(files, path->data)));
    }
    return g_variant_builder_end(&json);
}

static void print_after(GString *out, const char *lead, GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);
    g_autofree char *json = tarn_json_print(held);
    g_string_append(g_string_append(out, lead), json);
}

/* Each blob has a line of its own, so that a change to one shows as that alone. */
static void print_node(GString *out, const char *lead, const TarnNode *node)
{
    print_after(out, lead, tarn_node_to_json(node));
    if (!node->blobs)
        return;
    g_string_append(g_string_truncate(out, out->len - 1), ", \"data\": {");
    for (guint i = 0; i < tarn_blobs_count(node->blobs); i++) {
        const TarnBlob *blob = tarn_blobs_at(node->blobs, i);
        print_after(out, i ? ",\n      " : "\n      ", g_variant_new_string(blob->name));
        print_after(out, ": ", base64_value(blob->bytes));
    }
    g_string_append(out, "\n    }}");
}

char *tarn_json_form_print(const TarnGraph *graph)
{
    int version = 1;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        version = tarn_graph_at(graph, i)->blobs ? 2 : version;
    GString *out = g_string_new(NULL);
    print_after(out, "{\n  \"tarn\": ", tarn_value_number(version));
    print_after(out, ",\n  \"world\": ", tarn_world_to_json(&graph->world));
    g_string_append(out, ",\n  \"nodes\": [");
    for (int i = 0; i < tarn_graph_count(graph); i++)
        print_node(out, i ? ",\n    " : "\n    ", tarn_graph_at(graph, i));
    g_string_append(out, tarn_graph_count(graph) ? "\n  ]" : "]");
    if (g_hash_table_size(graph->files))
        print_after(out, ",\n  \"files\": ", files_value(graph->files));
    return g_string_free(g_string_append(out, "\n}\n"), FALSE);
}
