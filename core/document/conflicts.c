/* The conflicts that a merge leaves on a node: saying what they are, and settling them. */
#include "core/document/merge.h"

#include "core/document/json_form.h"
#include "core/document/merge_values.h"
#include "core/graph/edit.h"

GVariant *node_substance(const TarnNode *node)
{
    g_autoptr(TarnNode) plain = tarn_node_clone(node);
    plain->placed = false;
    g_autoptr(GVariant) json = g_variant_ref_sink(tarn_node_to_json(plain));
    g_autoptr(GVariant) bare = g_variant_ref_sink(tarn_object_with(json, "editor", NULL));
    GVariant *inputs = tarn_object_get(json, "inputs");
    return g_variant_ref_sink(
        tarn_object_with(bare, "inputs", inputs ? inputs : tarn_object_with(NULL, "", NULL)));
}

static char *print_briefly(GVariant *value)
{
    enum { MOST_CHARACTERS = 300 };
    g_autofree char *json = value ? tarn_json_print(value) : g_strdup(_("nothing"));
    glong length = g_utf8_strlen(json, -1);
    g_autofree char *start = g_utf8_substring(json, 0, MIN(length, MOST_CHARACTERS));
    return g_strconcat(start, length > MOST_CHARACTERS ? "…" : "", NULL);
}

char *conflict_describe(GVariant *ours, GVariant *conflict)
{
    GVariant *path = tarn_object_get(conflict, "path");
    g_autoptr(GString) place = g_string_new(NULL);
    for (size_t i = 0; i < tarn_value_length(path); i++)
        if (tarn_value_is_text(tarn_list_get(path, i)))
            g_string_append_printf(place, "%s%s", i ? "." : "",
                                   g_variant_get_string(tarn_list_get(path, i), NULL));
    GVariant *theirs = tarn_object_get(conflict, "theirs");
    if (g_str_has_prefix(place->str, "data."))
        return g_strdup_printf(_("both sides changed its %s; both versions are kept."), place->str);
    if (!place->len && !theirs)
        return g_strdup(_("one side removed it and the other changed or used it, so it is kept."));
    if (!theirs && tarn_object_text(value_at_path(ours, path), "id"))
        return g_strdup_printf(
            _("one side removed the row %s and the other changed or used it, so it is kept."),
            place->str);
    g_autofree char *our_words = print_briefly(value_at_path(ours, path));
    g_autofree char *their_words = print_briefly(theirs);
    return g_strdup_printf(_("%s is %s in ours and %s in theirs."),
                           place->len ? place->str : _("the node"), our_words, their_words);
}

size_t tarn_node_conflict_count(const TarnNode *node)
{
    GVariant *conflicts = tarn_object_get(node->editor, "conflicts");
    for (size_t i = 0; tarn_value_is_list(conflicts) && i < tarn_value_length(conflicts); i++)
        if (!tarn_value_is_list(tarn_object_get(tarn_list_get(conflicts, i), "path")))
            return i;
    return tarn_value_is_list(conflicts) ? tarn_value_length(conflicts) : 0;
}

char *tarn_node_describe_conflict(const TarnNode *node, size_t index)
{
    g_autoptr(GVariant) json = node_substance(node);
    return conflict_describe(json,
                             tarn_list_get(tarn_object_get(node->editor, "conflicts"), index));
}

static void resolve_blob(TarnNode *node, const char *name, bool take_theirs)
{
    g_autofree char *aside = g_strconcat("theirs/", name, NULL);
    const TarnBlob *theirs = tarn_blobs_find(node->blobs, aside);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(changes, aside, NULL);
    if (take_theirs)
        tarn_blob_changes_put(changes, name, theirs ? g_bytes_ref(theirs->bytes) : NULL);
    tarn_node_put_blobs(node, changes);
}

bool tarn_edit_resolve_conflict(TarnGraph *graph, const char *id, size_t index, bool take_theirs,
                                GError **error)
{
    TarnNode *node = tarn_graph_change(graph, id);
    g_autoptr(GVariant) conflicts = g_variant_ref(tarn_object_get(node->editor, "conflicts"));
    GVariant *path = tarn_object_get(tarn_list_get(conflicts, index), "path");
    GVariant *theirs = tarn_object_get(tarn_list_get(conflicts, index), "theirs");
    tarn_node_put_editor(node, "conflicts",
                         tarn_value_length(conflicts) > 1 ? tarn_list_with(conflicts, index, NULL)
                                                          : NULL);
    const char *steps[2] = {"", ""};
    for (size_t i = 0; i < MIN(tarn_value_length(path), 2); i++)
        if (tarn_value_is_text(tarn_list_get(path, i)))
            steps[i] = g_variant_get_string(tarn_list_get(path, i), NULL);
    if (g_str_equal(steps[0], "data")) {
        resolve_blob(node, steps[1], take_theirs);
    } else if (take_theirs && !theirs && !tarn_value_length(path)) {
        tarn_edit_remove_node(graph, id, true);
    } else if (take_theirs) {
        g_autoptr(GVariant) ours = node_substance(node);
        g_autoptr(GVariant) json = g_variant_ref_sink(value_with_path(ours, path, 0, theirs));
        g_autoptr(TarnNode) other = tarn_node_from_json(json, error);
        if (!other)
            return false;
        tarn_node_take_substance(node, other);
    }
    return true;
}
