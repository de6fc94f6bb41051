#include "core/build/ledger.h"

#include <errno.h>
#include <gio/gio.h>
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

static char *waiting_path(const Scratch *scratch, TarnKey key, size_t index)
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

GVariant *read_json_file(const char *path)
{
    g_autoptr(GBytes) text = tarn_file_read(path, NULL);
    return text && g_bytes_get_size(text)
               ? tarn_json_parse(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), NULL)
               : NULL;
}

static GVariant *member(GVariant *object, const char *key)
{
    return tarn_value_is_object(object) ? tarn_object_get(object, key) : NULL;
}

/* Its names must be plain ones, since files are replaced and removed by them. */
static bool is_receipt(GVariant *receipt)
{
    GVariant *files = member(receipt, "files");
    if (!tarn_value_is_list(files) || !tarn_object_text(receipt, "owner"))
        return false;
    for (size_t i = 0; i < tarn_value_length(files); i++) {
        GVariant *file = tarn_list_get(files, i);
        const char *name = tarn_value_is_object(file) ? tarn_object_text(file, "name") : NULL;
        if (!name || strchr(name, '/') || *name == '.' || !tarn_object_text(file, "part"))
            return false;
    }
    return true;
}

static char *ledger_path(const Scratch *scratch)
{
    return g_build_filename(scratch->folder, ".tarn-ledger", NULL);
}

Ledger *ledger_read(const Scratch *scratch)
{
    g_autofree char *path = ledger_path(scratch);
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){scratch, read_json_file(path),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    GVariant *receipts = member(ledger->stored, "receipts");
    for (size_t i = 0; tarn_value_is_object(receipts) && i < tarn_value_length(receipts); i++) {
        const char *key = NULL;
        GVariant *receipt = tarn_object_entry(receipts, i, &key);
        if (is_receipt(receipt))
            g_hash_table_insert(ledger->receipts, g_strdup(key), receipt);
    }
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->receipts);
    g_clear_pointer(&ledger->stored, g_variant_unref);
    g_free(ledger);
}

static bool has_stamp(const char *path, GVariant *entry)
{
    TarnKey found = tarn_file_stamp(path);
    TarnKey wanted = tarn_key_from_text(tarn_object_text(entry, "stamp"));
    return (found.low || found.high) && tarn_key_equal(&found, &wanted);
}

static char *final_path(const Scratch *scratch, GVariant *entry)
{
    return g_build_filename(scratch->folder, tarn_object_text(entry, "name"), NULL);
}

static bool holds(const Scratch *scratch, TarnKey key, GVariant *receipt)
{
    GVariant *files = is_receipt(receipt) ? tarn_object_get(receipt, "files") : NULL;
    for (size_t i = 0; i < tarn_value_length(files); i++) {
        GVariant *entry = tarn_list_get(files, i);
        g_autofree char *path = final_path(scratch, entry);
        g_autofree char *waiting = waiting_path(scratch, key, i);
        if (!has_stamp(path, entry) && !has_stamp(waiting, entry))
            return false;
    }
    return files != NULL;
}

GVariant *ledger_find_receipt(const Ledger *ledger, TarnKey key)
{
    g_autofree char *text = tarn_key_to_text(key);
    GVariant *earlier = g_hash_table_lookup(ledger->receipts, text);
    if (holds(ledger->scratch, key, earlier))
        return g_variant_ref(earlier);
    g_autofree char *path = scratch_path(ledger->scratch, key, "receipt");
    g_autoptr(GVariant) recent = read_json_file(path);
    return holds(ledger->scratch, key, recent) ? g_steal_pointer(&recent) : NULL;
}

bool ledger_measured(const Ledger *ledger, const Map *map, double extremes_m[2])
{
    g_autofree char *text = tarn_key_to_text(map->key);
    return tarn_value_as_numbers(member(member(ledger->stored, "measured"), text), extremes_m, 2);
}

bool ledger_kept_range(const Ledger *ledger, const Contents *contents, double range_m[2])
{
    return tarn_value_as_numbers(member(member(ledger->stored, "kept"), contents->profile->id),
                                 range_m, 2) &&
           range_m[1] > range_m[0];
}

/* A waiting file, and the place that it is to take. */
typedef struct {
    char *waiting;
    TarnNewFile *file;
} Move;

static void clear_move(void *data)
{
    Move *move = data;
    g_free(move->waiting);
    g_clear_pointer(&move->file, tarn_new_file_free);
}

/* Beginning a new file finds out whether the old one may be replaced, and follows links. */
static bool plan_moves(const Scratch *scratch, const Task *task, GHashTable *owners, GArray *moves,
                       GError **error)
{
    GVariant *files = tarn_object_get(task->receipt, "files");
    for (size_t i = 0; i < tarn_value_length(files); i++) {
        GVariant *entry = tarn_list_get(files, i);
        if (!claim_file_name(owners, task->item, tarn_object_text(entry, "name"), error))
            return false;
        g_autofree char *path = final_path(scratch, entry);
        if (has_stamp(path, entry))
            continue;
        Move move = {waiting_path(scratch, task->key, i), tarn_new_file_begin(path, error)};
        g_array_append_val(moves, move);
        if (!move.file)
            return false;
    }
    return true;
}

static bool make_move(const Move *move, GError **error)
{
    GStatBuf status;
    if (g_stat(move->file->temporary, &status) == 0)
        g_chmod(move->waiting, status.st_mode & 0777);
    if (g_rename(move->waiting, move->file->path) == 0)
        return true;
    if (errno != EXDEV)
        return tarn_fail_to_write(error, move->file->path, errno);
    g_autoptr(GFile) from = g_file_new_for_path(move->waiting);
    g_autoptr(GFile) to = g_file_new_for_path(move->file->temporary);
    if (g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
        return tarn_new_file_commit(move->file, error);
    g_prefix_error(error, "%s: ", move->file->path);
    return false;
}

static bool is_owner(const Contents *contents, const char *stem)
{
    for (guint i = 0; i < contents->items->len; i++)
        if (g_str_equal(((Item *)contents->items->pdata[i])->stem, stem))
            return true;
    return false;
}

/* Engines take every file whose name fits, so tiles of another count must not linger. Only files
 * that a build for this target wrote, of an output that is still there, and untouched since, go. */
static void remove_stale_files(const Ledger *ledger, const Contents *contents, GHashTable *owners)
{
    GVariant *target = member(ledger->stored, "target");
    if (!target || !tarn_value_equal(target, tarn_node_value(contents->profile, "target")))
        return;
    g_autoptr(GList) receipts = g_hash_table_get_values(ledger->receipts);
    for (GList *link = receipts; link; link = link->next) {
        bool ours = is_owner(contents, tarn_object_text(link->data, "owner"));
        GVariant *files = ours ? tarn_object_get(link->data, "files") : NULL;
        for (size_t i = 0; i < tarn_value_length(files); i++) {
            GVariant *entry = tarn_list_get(files, i);
            g_autofree char *folded = g_utf8_casefold(tarn_object_text(entry, "name"), -1);
            g_autofree char *path = final_path(ledger->scratch, entry);
            if (!g_hash_table_contains(owners, folded) && has_stamp(path, entry))
                g_unlink(path);
        }
    }
}

static void add_under_key(GVariantBuilder *object, TarnKey key, GVariant *value)
{
    g_autofree char *text = tarn_key_to_text(key);
    tarn_object_add(object, text, value);
}

static bool write_ledger(const Ledger *ledger, const Contents *contents, GVariant *receipts,
                         GError **error)
{
    GVariantBuilder measured = TARN_OBJECT_BUILDER;
    for (guint i = 0; i < contents->maps->len; i++) {
        const Map *map = contents->maps->pdata[i];
        if (map->measured)
            add_under_key(&measured, map->key, tarn_value_numbers(map->measured_m, 2));
    }
    GVariantBuilder kept = TARN_OBJECT_BUILDER;
    if (contents->heights && tarn_node_choice(contents->profile, "range") == TARN_RANGE_KEEP)
        tarn_object_add(&kept, contents->profile->id,
                        tarn_value_numbers(contents->heights->maps[READS_MAIN]->range_m, 2));
    GVariantBuilder object = TARN_OBJECT_BUILDER;
    tarn_object_add(&object, "target", tarn_node_value(contents->profile, "target"));
    tarn_object_add(&object, "kept", g_variant_builder_end(&kept));
    tarn_object_add(&object, "measured", g_variant_builder_end(&measured));
    tarn_object_add(&object, "receipts", receipts);
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_builder_end(&object));
    g_autofree char *json = tarn_json_print_lines(value, 2);
    g_autofree char *path = ledger_path(ledger->scratch);
    return tarn_file_replace(path, json, strlen(json), error);
}

bool ledger_publish(const Ledger *ledger, const Contents *contents, const Task *papers,
                    GError **error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    g_array_set_clear_func(moves, clear_move);
    g_auto(GVariantBuilder) receipts = TARN_OBJECT_BUILDER;
    for (guint i = 0; i < contents->items->len; i++) {
        const Item *item = contents->items->pdata[i];
        for (int k = 0; k < item->task_count; k++) {
            if (!plan_moves(ledger->scratch, &item->tasks[k], owners, moves, error))
                return false;
            add_under_key(&receipts, item->tasks[k].key, item->tasks[k].receipt);
        }
    }
    if (!plan_moves(ledger->scratch, papers, owners, moves, error))
        return false;
    for (guint i = 0; i < moves->len; i++)
        if (!make_move(&g_array_index(moves, Move, i), error))
            return false;
    remove_stale_files(ledger, contents, owners);
    return write_ledger(ledger, contents, g_variant_builder_end(&receipts), error);
}
