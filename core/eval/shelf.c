#include "core/eval/shelf.h"

#include "core/base/new_file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static const size_t shelf_bytes = (size_t)1 << 30;

typedef struct {
    TarnKey key;
    TarnResource *resource;
    GBytes *packed; /* held, so that its address keeps standing for these bytes */
} Item;

struct TarnShelf {
    GQueue items; /* the most recently used first */
};

TarnShelf *tarn_shelf_new(void)
{
    return g_new0(TarnShelf, 1);
}

static void free_item(void *data)
{
    Item *item = data;
    tarn_resource_unref(item->resource);
    g_clear_pointer(&item->packed, g_bytes_unref);
    g_free(item);
}

void tarn_shelf_free(TarnShelf *shelf)
{
    g_queue_clear_full(&shelf->items, free_item);
    g_free(shelf);
}

static TarnResource *take_down(TarnShelf *shelf, TarnKey key)
{
    for (GList *link = shelf->items.head; link; link = link->next) {
        Item *item = link->data;
        if (tarn_key_equal(&item->key, &key)) {
            g_queue_unlink(&shelf->items, link);
            g_queue_push_head_link(&shelf->items, link);
            return tarn_resource_ref(item->resource);
        }
    }
    return NULL;
}

static void put_up(TarnShelf *shelf, TarnKey key, TarnResource *resource, GBytes *packed)
{
    enum { ALWAYS_KEPT = 4 };
    Item *item = g_new(Item, 1);
    *item = (Item){key, tarn_resource_ref(resource), packed ? g_bytes_ref(packed) : NULL};
    g_queue_push_head(&shelf->items, item);
    size_t total = 0;
    guint kept = 0;
    for (GList *link = shelf->items.head; link; link = link->next) {
        total += ((Item *)link->data)->resource->bytes;
        kept += total <= shelf_bytes || kept < ALWAYS_KEPT;
    }
    while (shelf->items.length > kept)
        free_item(g_queue_pop_tail(&shelf->items));
}

/* Writes the packed files that share path's folder and stem, since decoders look for side files. */
static bool extract(const TarnGraph *graph, const char *path, const char *into, GPtrArray *written,
                    GError **error)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *stem =
        dot && !strchr(dot, '/') ? g_strndup(path, (size_t)(dot - path) + 1) : g_strdup(path);
    g_autoptr(GList) paths = g_hash_table_get_keys(graph->files);
    for (GList *other = paths; other; other = other->next) {
        if (!g_str_has_prefix(other->data, stem))
            continue;
        g_autofree char *name = g_path_get_basename(other->data);
        char *target = g_build_filename(into, name, NULL);
        g_ptr_array_add(written, target);
        gsize size = 0;
        const char *data = g_bytes_get_data(g_hash_table_lookup(graph->files, other->data), &size);
        if (!g_file_set_contents_full(target, data, (gssize)size, 0, 0600, error))
            return false;
    }
    return true;
}

static TarnResource *decode_packed(TarnLoading *loading, const char *path, TarnDecode decode,
                                   GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tarn-packed-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    TarnResource *resource =
        extract(loading->graph, path, folder, written, error) ? decode(copy, loading, error) : NULL;
    for (guint i = 0; i < written->len; i++)
        g_unlink(written->pdata[i]);
    g_rmdir(folder);
    return resource;
}

TarnResource *tarn_loading_file(TarnLoading *loading, const char *param, TarnKey options,
                                TarnDecode decode, GError **error)
{
    const char *path = tarn_node_text(loading->node, param);
    if (!*path) {
        tarn_fail(error, _("No file is chosen. Set its “%s”."), param);
        return NULL;
    }
    return tarn_loading_path(loading, path, options, decode, error);
}

TarnResource *tarn_loading_path(TarnLoading *loading, const char *path, TarnKey options,
                                TarnDecode decode, GError **error)
{
    g_autofree char *absolute = tarn_graph_resolve_path(loading->graph, path);
    GBytes *packed = g_hash_table_lookup(loading->graph->files, path);
    TarnKey stamp = packed ? (TarnKey){(uintptr_t)packed} : tarn_file_stamp(absolute);
    TarnKey key = tarn_key_add_text(tarn_key_add(options, &stamp, sizeof stamp), absolute);
    key = tarn_key_add_text(key, loading->node->type_key);

    TarnResource *resource = take_down(loading->shelf, key);
    if (resource)
        return resource;
    resource =
        packed ? decode_packed(loading, path, decode, error) : decode(absolute, loading, error);
    if (resource)
        put_up(loading->shelf, key, resource, packed);
    return resource;
}

TarnResource *tarn_loading_recall(TarnLoading *loading, TarnKey key)
{
    return take_down(loading->shelf, tarn_key_add_text(key, loading->node->type_key));
}

void tarn_loading_keep(TarnLoading *loading, TarnKey key, TarnResource *resource)
{
    put_up(loading->shelf, tarn_key_add_text(key, loading->node->type_key), resource, NULL);
}
