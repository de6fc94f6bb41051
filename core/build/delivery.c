#include "core/build/delivery.h"

#include "core/base/value.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
    TarnNewFile *file;
    char *name;
    const char *part;
    size_t count;
} Parcel;

struct Delivery {
    const Scratch *scratch;
    GArray *parcels;
};

static void clear_parcel(void *data)
{
    Parcel *parcel = data;
    g_clear_pointer(&parcel->file, tarn_new_file_free);
    g_free(parcel->name);
}

Delivery *delivery_new(const Scratch *scratch)
{
    Delivery *delivery = g_new(Delivery, 1);
    *delivery = (Delivery){scratch, g_array_new(FALSE, FALSE, sizeof(Parcel))};
    g_array_set_clear_func(delivery->parcels, clear_parcel);
    return delivery;
}

void delivery_free(Delivery *delivery)
{
    g_array_unref(delivery->parcels);
    g_free(delivery);
}

const TarnNewFile *delivery_add(Delivery *delivery, char *name, const char *part, GError **error)
{
    Parcel parcel = {scratch_begin(delivery->scratch, name, error), name, part};
    g_array_append_val(delivery->parcels, parcel);
    return parcel.file;
}

bool delivery_add_text(Delivery *delivery, char *name, const char *part, const char *text,
                       GError **error)
{
    const TarnNewFile *file = delivery_add(delivery, name, part, error);
    return file && tarn_new_file_write((TarnNewFile *)file, text, strlen(text), error);
}

void delivery_count(Delivery *delivery, const TarnNewFile *file, size_t count)
{
    for (guint i = 0; i < delivery->parcels->len; i++)
        if (g_array_index(delivery->parcels, Parcel, i).file == file)
            g_array_index(delivery->parcels, Parcel, i).count = count;
}

static bool have_same_bytes(const char *a, const char *b)
{
    enum { AT_ONCE = 1 << 16 };
    GStatBuf status[2];
    if (g_stat(a, &status[0]) != 0 || g_stat(b, &status[1]) != 0 || !S_ISREG(status[1].st_mode) ||
        status[0].st_size != status[1].st_size)
        return false;
    FILE *streams[] = {g_fopen(a, "rb"), g_fopen(b, "rb")};
    g_autofree char *bytes = g_malloc((size_t)2 * AT_ONCE);
    bool same = streams[0] && streams[1];
    for (size_t left = (size_t)status[0].st_size; same && left; left -= MIN(left, AT_ONCE)) {
        size_t size = MIN(left, AT_ONCE);
        same = fread(bytes, 1, size, streams[0]) == size &&
               fread(bytes + AT_ONCE, 1, size, streams[1]) == size &&
               memcmp(bytes, bytes + AT_ONCE, size) == 0;
    }
    for (int i = 0; i < 2; i++)
        if (streams[i])
            fclose(streams[i]);
    return same;
}

char *waiting_path(const Scratch *scratch, TarnKey key, size_t index)
{
    return scratch_path(scratch, key, "%zu", index);
}

static GVariant *seal_parcel(const Parcel *parcel, const char *waiting, GError **error)
{
    bool same = have_same_bytes(parcel->file->temporary, parcel->file->path);
    if (!same &&
        !(tarn_new_file_sync(parcel->file, error) && scratch_keep(parcel->file, waiting, error)))
        return NULL;
    g_autofree char *stamp = tarn_key_to_text(tarn_file_stamp(same ? parcel->file->path : waiting));
    GVariantBuilder entry = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&entry, "name", parcel->name);
    tarn_object_add_text(&entry, "part", parcel->part);
    tarn_object_add_text(&entry, "stamp", stamp);
    tarn_object_add_number(&entry, "count", (double)parcel->count);
    return g_variant_builder_end(&entry);
}

GVariant *delivery_seal(Delivery *delivery, TarnKey key, const char *owner, GError **error)
{
    g_auto(GVariantBuilder) files = TARN_LIST_BUILDER;
    for (guint i = 0; i < delivery->parcels->len; i++) {
        g_autofree char *waiting = waiting_path(delivery->scratch, key, i);
        GVariant *entry = seal_parcel(&g_array_index(delivery->parcels, Parcel, i), waiting, error);
        if (!entry)
            return NULL;
        tarn_list_add(&files, entry);
    }
    GVariantBuilder object = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&object, "owner", owner);
    tarn_object_add(&object, "files", g_variant_builder_end(&files));
    g_autoptr(GVariant) receipt = g_variant_ref_sink(g_variant_builder_end(&object));
    g_autofree char *json = tarn_json_print(receipt);
    g_autofree char *path = scratch_path(delivery->scratch, key, "receipt");
    return scratch_put(delivery->scratch, path, json, strlen(json),
                       g_array_index(delivery->parcels, Parcel, 0).name, error)
               ? g_steal_pointer(&receipt)
               : NULL;
}
