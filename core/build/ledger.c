#include "core/build/ledger.h"

#include "core/build/delivery.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

GVariant *read_json_file(const char *path)
{
    g_autoptr(GBytes) text = tarn_file_read(path, NULL);
    return text && g_bytes_get_size(text)
               ? tarn_json_parse(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), NULL)
               : NULL;
}

/* Its names must be plain ones, since files are replaced and removed by them. */
static bool is_receipt(GVariant *receipt)
{
    GVariant *files = tarn_object_get(receipt, "files");
    if (!tarn_value_is_list(files) || !tarn_object_text(receipt, "owner"))
        return false;
    for (size_t i = 0; i < tarn_value_length(files); i++) {
        GVariant *file = tarn_list_get(files, i);
        const char *name = tarn_object_text(file, "name");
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
    GVariant *receipts = tarn_object_get(ledger->stored, "receipts");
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
    return tarn_value_as_numbers(tarn_object_get(tarn_object_get(ledger->stored, "measured"), text),
                                 extremes_m, 2);
}

bool ledger_kept_range(const Ledger *ledger, const Contents *contents, double range_m[2])
{
    return tarn_value_as_numbers(
               tarn_object_get(tarn_object_get(ledger->stored, "kept"), contents->profile->id),
               range_m, 2) &&
           range_m[1] > range_m[0];
}

/* A waiting file, and the place that it is to take. */
typedef struct {
    char *waiting, *path;
} Move;

static void clear_move(void *data)
{
    Move *move = data;
    g_free(move->waiting);
    g_free(move->path);
}

/* A trial of a new file finds out whether the old one may be replaced, what a link leads to, and
 * which permissions the file should have. */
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
        g_autoptr(TarnNewFile) trial = tarn_new_file_begin(path, error);
        if (!trial)
            return false;
        Move move = {waiting_path(scratch, task->key, i), g_strdup(trial->path)};
        g_array_append_val(moves, move);
        GStatBuf status;
        if (g_stat(trial->temporary, &status) == 0)
            g_chmod(move.waiting, status.st_mode & 0777);
    }
    return true;
}

static bool make_move(const Move *move, GError **error)
{
    if (g_rename(move->waiting, move->path) == 0)
        return true;
    if (errno != EXDEV)
        return tarn_fail_to_write(error, move->path, errno);
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(move->path, error);
    if (!file)
        return false;
    g_autoptr(GFile) from = g_file_new_for_path(move->waiting);
    g_autoptr(GFile) to = g_file_new_for_path(file->temporary);
    if (g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
        return tarn_new_file_commit(file, error);
    g_prefix_error(error, "%s: ", move->path);
    return false;
}

/* Engines take every file whose name fits, so tiles of another count must not linger. What was
 * built for another target stays, unless its ending would let it pass for one of this build's
 * files. */
static bool is_superseded(const Contents *contents, bool same_target, const char *owner,
                          const char *name)
{
    for (guint i = 0; i < contents->items->len; i++) {
        const Item *item = contents->items->pdata[i];
        if (g_str_equal(item->stem, owner) && (same_target || g_str_has_suffix(name, item->ending)))
            return true;
    }
    return false;
}

/* Only files that the last build wrote, and that are untouched since, go. */
static void remove_stale_files(const Ledger *ledger, const Contents *contents, GHashTable *owners)
{
    GVariant *target = tarn_object_get(ledger->stored, "target");
    bool same_target =
        target && tarn_value_equal(target, tarn_node_value(contents->profile, "target"));
    g_autoptr(GList) receipts = g_hash_table_get_values(ledger->receipts);
    for (GList *link = receipts; link; link = link->next) {
        const char *owner = tarn_object_text(link->data, "owner");
        GVariant *files = tarn_object_get(link->data, "files");
        for (size_t i = 0; i < tarn_value_length(files); i++) {
            GVariant *entry = tarn_list_get(files, i);
            const char *name = tarn_object_text(entry, "name");
            g_autofree char *folded = g_utf8_casefold(name, -1);
            g_autofree char *path = final_path(ledger->scratch, entry);
            if (!g_hash_table_contains(owners, folded) &&
                is_superseded(contents, same_target, owner, name) && has_stamp(path, entry))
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
    if (write_ledger(ledger, contents, g_variant_builder_end(&receipts), error))
        return true;
    g_prefix_error(error, "%s ", _("The files are built, but their record is not."));
    return false;
}
