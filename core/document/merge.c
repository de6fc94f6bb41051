#include "core/document/merge.h"

#include "core/document/json_form.h"
#include "core/document/merge_values.h"
#include "core/graph/analysis.h"
#include "core/graph/structure.h"

enum { BASE, OURS, THEIRS, SIDES };

typedef struct {
    const TarnGraph *sides[SIDES];
    TarnGraph *merged;
    GPtrArray *lines;
} Merging;

static ValueMerge begin_values(bool (*holds_places)(const GPtrArray *, const void *),
                               const void *data)
{
    return (ValueMerge){g_ptr_array_new(),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref),
                        holds_places, data};
}

static void note_conflict_at(ValueMerge *merge, const char *const *path, GVariant *theirs)
{
    for (; *path; path++)
        g_ptr_array_add(merge->path, (char *)*path);
    merge_note_conflict(merge, theirs);
    g_ptr_array_set_size(merge->path, 0);
}

static void clear_values(ValueMerge *merge)
{
    g_ptr_array_unref(merge->path);
    g_ptr_array_unref(merge->conflicts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ValueMerge, clear_values)

/* Puts the conflicts on a node, after any that it has from before, and lists them. */
static void hand_conflicts_to(Merging *self, const ValueMerge *merge, const char *id)
{
    for (guint i = 0; i < merge->conflicts->len; i++) {
        TarnNode *node = tarn_graph_change(self->merged, id);
        size_t count = tarn_node_conflict_count(node);
        tarn_node_put_editor(
            node, "conflicts",
            tarn_list_with(count ? tarn_object_get(node->editor, "conflicts") : NULL, count,
                           merge->conflicts->pdata[i]));
        g_autofree char *words = tarn_node_describe_conflict(node, count);
        g_ptr_array_add(self->lines, g_strdup_printf("%s: %s", id, words));
    }
}

static bool holds_places(const GPtrArray *path, const void *type)
{
    const TarnParam *param = type && path->len >= 2 && g_str_equal(path->pdata[0], "params")
                                 ? tarn_type_param(type, path->pdata[1])
                                 : NULL;
    for (const TarnParam *column = param && path->len == 4 ? param->columns : NULL;
         column && column->key; column++)
        if (g_str_equal(column->key, path->pdata[3]))
            return column->type == TARN_PARAM_POSITIONS;
    return param && path->len == 2 && param->type == TARN_PARAM_POSITIONS;
}

/* Stands for a parameter that is not set. It must not follow the node's other values, as a road's
 * width does its type, or a change to those would look like a change to it too. */
static GVariant *unset_value(const TarnNode *node, const TarnParam *param)
{
    const TarnParam *plain =
        tarn_type_param(tarn_registry_find(node->type_key, node->version), param->key);
    return tarn_param_default(plain ? plain : param);
}

/* A node's JSON without its layout, where a parameter that any side sets is always present. */
static GVariant *substance_of(const TarnNode *node, const TarnNode *const *versions)
{
    if (!node)
        return NULL;
    g_autoptr(TarnNode) plain = tarn_node_clone(node);
    for (int side = 0; side < SIDES; side++)
        for (int i = 0; versions[side] && node->type && i < node->type->param_count; i++) {
            const TarnParam *param = &node->type->params[i];
            if (tarn_object_get(versions[side]->params, param->key) &&
                !tarn_object_get(plain->params, param->key))
                tarn_node_put_param(plain, param->key, unset_value(node, param));
        }
    return node_substance(plain);
}

/* Every text in a node's tables, but for the rows' own ids. */
static GHashTable *mentions_in(GVariant *params)
{
    GHashTable *texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < tarn_value_length(params); i++) {
        const char *key = NULL;
        GVariant *rows = tarn_object_entry(params, i, &key);
        for (size_t r = 0; tarn_value_is_list(rows) && r < tarn_value_length(rows); r++) {
            GVariant *row = tarn_list_get(rows, r);
            for (size_t c = 0; tarn_value_is_object(row) && c < tarn_value_length(row); c++) {
                GVariant *cell = tarn_object_entry(row, c, &key);
                if (tarn_value_is_text(cell) && !g_str_equal(key, "id"))
                    g_hash_table_add(texts, (char *)g_variant_get_string(cell, NULL));
            }
        }
    }
    return texts;
}

static GHashTable *ids_in(GVariant *rows)
{
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; tarn_value_is_list(rows) && i < tarn_value_length(rows); i++)
        if (tarn_object_text(tarn_list_get(rows, i), "id"))
            g_hash_table_add(ids, (char *)tarn_object_text(tarn_list_get(rows, i), "id"));
    return ids;
}

/* Brings back a row that one side removed and the other began to use, such as a path's point. */
static void restore_used_rows(ValueMerge *merge, TarnNode *node, const TarnNode *user,
                              const TarnNode *remover)
{
    g_autoptr(GVariant) params = g_variant_ref(node->params);
    g_autoptr(GHashTable) used = mentions_in(params);
    g_autoptr(GHashTable) left_dangling = mentions_in(remover->params);
    for (size_t i = 0; i < tarn_value_length(user->params); i++) {
        const char *key = NULL;
        GVariant *rows = tarn_object_entry(user->params, i, &key);
        g_autoptr(GHashTable) present = ids_in(tarn_object_get(params, key));
        for (size_t r = 0;
             tarn_value_is_list(rows) && tarn_value_is_list(tarn_object_get(params, key)) &&
             r < tarn_value_length(rows);
             r++) {
            const char *id = tarn_object_text(tarn_list_get(rows, r), "id");
            if (!id || g_hash_table_contains(present, id) || !g_hash_table_contains(used, id) ||
                g_hash_table_contains(left_dangling, id))
                continue;
            tarn_node_put_param(node, key,
                                tarn_list_with(tarn_object_get(node->params, key), G_MAXSIZE,
                                               tarn_list_get(rows, r)));
            note_conflict_at(merge, (const char *[]){"params", key, id, NULL}, NULL);
        }
    }
}

typedef struct {
    ValueMerge *merge;
    const TarnBlobs *ours;
    GHashTable *changes;
} BlobMerge;

static void merge_blob(const TarnBlob *base, const TarnBlob *theirs, void *data)
{
    const BlobMerge *self = data;
    const char *name = (base ? base : theirs)->name;
    const TarnBlob *ours = tarn_blobs_find(self->ours, name);
    bool conflict = !tarn_blob_equal(ours, base) && !tarn_blob_equal(ours, theirs);
    g_autofree char *place = g_strconcat(conflict ? "theirs/" : "", name, NULL);
    tarn_blob_changes_put(self->changes, place, theirs ? g_bytes_ref(theirs->bytes) : NULL);
    if (conflict)
        note_conflict_at(self->merge, (const char *[]){"data", name, NULL}, NULL);
}

static bool stands_still(const TarnNode *a, const TarnNode *b)
{
    return a && a->placed == b->placed && a->position[0] == b->position[0] &&
           a->position[1] == b->position[1];
}

/* Where cards lie and what is pinned causes no conflict: if both changed it, ours stands. */
static void merge_layout(TarnNode *node, const TarnNode *const *versions)
{
    const TarnNode *moved = versions[stands_still(versions[BASE], versions[OURS]) ? THEIRS : OURS];
    node->placed = moved->placed;
    memcpy(node->position, moved->position, sizeof node->position);
    g_auto(ValueMerge) quiet = begin_values(holds_places, NULL);
    g_variant_unref(node->editor);
    node->editor = merge_values(&quiet, versions[BASE] ? versions[BASE]->editor : NULL,
                                versions[OURS]->editor, versions[THEIRS]->editor);
}

static void drop_unset_defaults(TarnNode *node, const TarnNode *const *versions)
{
    for (int i = 0; node->type && i < node->type->param_count; i++) {
        const TarnParam *param = &node->type->params[i];
        bool set[SIDES];
        for (int side = 0; side < SIDES; side++)
            set[side] = versions[side] && tarn_object_get(versions[side]->params, param->key);
        if (!set[set[BASE] == set[OURS] ? THEIRS : OURS] &&
            values_match(tarn_object_get(node->params, param->key), unset_value(node, param)))
            tarn_node_put_param(node, param->key, NULL);
    }
}

static void merge_node(Merging *self, const TarnNode *const *versions)
{
    g_autoptr(GVariant) base = substance_of(versions[BASE], versions);
    g_autoptr(GVariant) ours = substance_of(versions[OURS], versions);
    g_autoptr(GVariant) theirs = substance_of(versions[THEIRS], versions);
    g_auto(ValueMerge) merge = begin_values(holds_places, versions[OURS]->type);
    bool rivals = versions[OURS]->type_key != versions[THEIRS]->type_key &&
                  !values_match(base, ours) && !values_match(base, theirs);
    if (rivals) /* the settings of two types do not mix */
        merge_note_conflict(&merge, theirs);
    g_autoptr(GVariant) json =
        rivals ? g_variant_ref(ours) : merge_values(&merge, base, ours, theirs);
    TarnNode *node = tarn_node_from_json(json, NULL);
    drop_unset_defaults(node, versions);
    merge_layout(node, versions);
    restore_used_rows(&merge, node, versions[OURS], versions[THEIRS]);
    restore_used_rows(&merge, node, versions[THEIRS], versions[OURS]);

    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blobs_compare(versions[BASE] ? versions[BASE]->blobs : NULL, versions[THEIRS]->blobs,
                       merge_blob, &(BlobMerge){&merge, versions[OURS]->blobs, changes});
    node->blobs = tarn_blobs_with(versions[OURS]->blobs, changes);
    tarn_graph_add(self->merged, node, NULL);
    hand_conflicts_to(self, &merge, versions[OURS]->id);
}

static void keep_removed(Merging *self, const TarnNode *node)
{
    g_auto(ValueMerge) merge = begin_values(holds_places, NULL);
    merge_note_conflict(&merge, NULL);
    tarn_graph_add(self->merged, tarn_node_clone(node), NULL);
    hand_conflicts_to(self, &merge, node->id);
}

static bool has_new_work(const TarnNode *const *versions, const TarnNode *node)
{
    g_autoptr(GVariant) before = substance_of(versions[BASE], versions);
    g_autoptr(GVariant) after = substance_of(node, versions);
    return !values_match(before, after) || !tarn_blobs_equal(versions[BASE]->blobs, node->blobs);
}

static void merge_nodes(Merging *self, int side)
{
    for (int i = 0; i < tarn_graph_count(self->sides[side]); i++) {
        const TarnNode *node = tarn_graph_at(self->sides[side], i);
        const TarnNode *versions[SIDES];
        for (int k = 0; k < SIDES; k++)
            versions[k] = tarn_graph_find(self->sides[k], node->id);
        if (versions[OURS] && versions[THEIRS] && side == OURS)
            merge_node(self, versions);
        else if (versions[OURS] && versions[THEIRS])
            continue;
        else if (!versions[BASE])
            tarn_graph_add(self->merged, tarn_node_clone(node), NULL);
        else if (has_new_work(versions, node))
            keep_removed(self, node);
    }
}

/* Brings back the removed nodes that others now read or lie in. */
static void restore_used_nodes(Merging *self)
{
    for (int i = 0; i < tarn_graph_count(self->merged); i++) {
        g_autoptr(TarnNode) node = tarn_node_ref(tarn_graph_at(self->merged, i));
        for (guint k = 0; k <= node->links->len; k++) {
            const char *id = k < node->links->len ? tarn_node_link_at(node, k)->from : node->parent;
            const TarnNode *lost = tarn_graph_find(self->sides[OURS], id);
            lost = lost ? lost : tarn_graph_find(self->sides[THEIRS], id);
            if (lost && !tarn_graph_find(self->merged, id))
                keep_removed(self, lost);
        }
    }
}

/* The world and the files have no node to carry a conflict, so a note on the canvas does. */
static void leave_note(Merging *self, char *words)
{
    const char *id =
        tarn_edit_add_node(self->merged, tarn_structure_key(TARN_STRUCTURE_NOTE), NULL, NULL);
    tarn_edit_set_param(self->merged, id, "text", g_variant_new_string(words), NULL);
    g_ptr_array_add(self->lines, words);
}

static void merge_world(Merging *self)
{
    GVariant *worlds[SIDES];
    for (int side = 0; side < SIDES; side++)
        worlds[side] = g_variant_ref_sink(tarn_world_to_json(&self->sides[side]->world));
    g_auto(ValueMerge) merge = begin_values(holds_places, NULL);
    g_autoptr(GVariant) merged = merge_values(&merge, worlds[BASE], worlds[OURS], worlds[THEIRS]);
    if (!tarn_world_from_json(merged, &self->merged->world, NULL))
        self->merged->world = self->sides[OURS]->world;
    for (guint i = 0; i < merge.conflicts->len; i++) {
        g_autofree char *words = conflict_describe(merged, merge.conflicts->pdata[i]);
        leave_note(self, g_strdup_printf(_("world: %s"), words));
    }
    for (int side = 0; side < SIDES; side++)
        g_variant_unref(worlds[side]);
}

static bool bytes_match(GBytes *a, GBytes *b)
{
    return a && b ? g_bytes_equal(a, b) : a == b;
}

static void merge_files(Merging *self, int side)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(self->sides[side]->files);
    for (GList *path = paths; path; path = path->next) {
        GBytes *files[SIDES];
        for (int k = 0; k < SIDES; k++)
            files[k] = g_hash_table_lookup(self->sides[k]->files, path->data);
        bool unchanged = bytes_match(files[BASE], files[side]);
        GBytes *other = files[OURS + THEIRS - side];
        if (unchanged && !bytes_match(files[BASE], other))
            continue;
        bool taken = g_hash_table_contains(self->merged->files, path->data);
        if (taken && (unchanged || bytes_match(files[side], other)))
            continue;
        g_autofree char *place = g_strconcat(path->data, taken ? ".theirs" : "", NULL);
        g_hash_table_insert(self->merged->files, (char *)g_intern_string(place),
                            g_bytes_ref(files[side]));
        if (taken)
            leave_note(
                self,
                g_strdup_printf(_("Both sides changed the packed file %s. Theirs is packed as %s."),
                                (char *)path->data, place));
    }
}

static void list_new_cycles(const Merging *self)
{
    for (int i = 0; i < tarn_graph_count(self->merged); i++) {
        const char *id = tarn_graph_at(self->merged, i)->id;
        bool fresh = self->merged->analysis->facts[i].in_cycle;
        for (int side = OURS; fresh && side < SIDES; side++)
            fresh = !tarn_graph_find(self->sides[side], id) ||
                    !tarn_graph_facts(self->sides[side], id)->in_cycle;
        if (fresh) {
            g_ptr_array_add(self->lines, g_strdup_printf("%s: %s", id,
                                                         self->merged->analysis->facts[i].problem));
            return;
        }
    }
}

TarnGraph *tarn_merge(const TarnGraph *base, const TarnGraph *ours, const TarnGraph *theirs,
                      GPtrArray *conflicts)
{
    Merging self = {{base, ours, theirs}, tarn_graph_new(), conflicts};
    self.merged->folder = ours->folder;
    merge_nodes(&self, OURS);
    merge_nodes(&self, THEIRS);
    restore_used_nodes(&self);
    merge_world(&self);
    merge_files(&self, OURS);
    merge_files(&self, THEIRS);
    tarn_graph_seal(self.merged);
    list_new_cycles(&self);
    return self.merged;
}
