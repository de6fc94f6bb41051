/* What a user has marked on a node: some of its parameters, or all of it as locked. */
#include "core/graph/structure.h"

static size_t find_mark(GVariant *list, const char *key)
{
    size_t i = 0;
    while (i < tarn_value_length(list) &&
           !(tarn_value_is_text(tarn_list_get(list, i)) &&
             g_str_equal(g_variant_get_string(tarn_list_get(list, i), NULL), key)))
        i++;
    return i;
}

static GVariant *marks_of(const TarnNode *node, const char *list)
{
    GVariant *marks = tarn_object_get(node->editor, list);
    return tarn_value_is_list(marks) ? marks : NULL;
}

bool tarn_node_marks(const TarnNode *node, const char *list, const char *key)
{
    return find_mark(marks_of(node, list), key) < tarn_value_length(marks_of(node, list));
}

void tarn_edit_mark(TarnGraph *graph, const char *id, const char *list, const char *key,
                    bool marked)
{
    GVariant *old = marks_of(tarn_graph_find(graph, id), list);
    g_autoptr(GVariant) marks = g_variant_ref_sink(
        tarn_list_with(old, find_mark(old, key), marked ? g_variant_new_string(key) : NULL));
    tarn_edit_set_editor_state(graph, id, list, tarn_value_length(marks) ? marks : NULL);
}

bool tarn_node_is_locked(const TarnNode *node)
{
    return tarn_value_as_number(tarn_object_get(node->editor, "locked")) != 0;
}

bool tarn_edit_check_locks(const TarnGraph *before, const TarnGraph *after, GError **error)
{
    for (int i = 0; i < tarn_graph_count(before); i++) {
        const TarnNode *old = tarn_graph_at(before, i);
        const TarnNode *now = tarn_graph_find(after, old->id);
        if (old != now && tarn_node_is_locked(old) &&
            (!now || !tarn_value_equal(old->params, now->params)))
            return tarn_fail(error, _("%s is locked. Unlock it first."), tarn_node_title(old));
    }
    return true;
}
