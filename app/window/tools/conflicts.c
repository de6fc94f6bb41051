/* What a merge could not decide, with a choice for each. */
#include "app/window/tools/tool.h"

#include "app/window/widgets.h"
#include "core/document/merge.h"

enum { MOST_SHOWN = 12 };

static bool serves(const TarnNode *node)
{
    return tarn_node_conflict_count(node) > 0;
}

/* choice is "o" or "t" and the conflict's number; with no number it is for all of them. */
static void on_choice(void *data, const char *choice)
{
    TarnSession *session = ((Tool *)data)->session;
    const TarnNode *node = tarn_session_active(session);
    TarnEdit edit = tarn_session_edit(session, _("Resolve a conflict"));
    for (size_t i = tarn_node_conflict_count(node);
         i-- > 0 && !edit.error && tarn_graph_find(edit.graph, node->id);)
        if (!choice[1] || g_ascii_strtoull(choice + 1, NULL, 10) == i)
            tarn_edit_resolve_conflict(edit.graph, node->id, i, *choice == 't', &edit.error);
    tarn_edit_finish(&edit);
}

static GtkWidget *make_choice(Tool *tool, const char *words, const char *number)
{
    g_autofree char *ours = g_strconcat("o", number, NULL);
    g_autofree char *theirs = g_strconcat("t", number, NULL);
    GtkWidget *buttons =
        tarn_row(4, tarn_menu_item(_("Keep this"), on_choice, tool, ours),
                 tarn_menu_item(_("Take the other"), on_choice, tool, theirs), NULL);
    for (GtkWidget *one = gtk_widget_get_first_child(buttons); one;
         one = gtk_widget_get_next_sibling(one))
        gtk_widget_remove_css_class(one, "flat");
    gtk_widget_set_name(gtk_widget_get_last_child(buttons), "take-other");
    return tarn_styled(tarn_column(6, tarn_paragraph(words, "caption"), buttons, NULL),
                       "note caution");
}

static GtkWidget *make_panel(Tool *tool, const TarnNode *node)
{
    size_t count = tarn_node_conflict_count(node);
    GtkWidget *panel = tarn_column(4, tarn_label(_("Merge conflicts"), "section"), NULL);
    g_autofree char *all = g_strdup_printf(_("All %zu of them"), count);
    if (count > 1)
        tarn_append(panel, make_choice(tool, all, ""));
    for (size_t i = 0; i < MIN(count, MOST_SHOWN); i++) {
        g_autofree char *words = tarn_node_describe_conflict(node, i);
        g_autofree char *number = g_strdup_printf("%zu", i);
        tarn_append(panel, make_choice(tool, words, number));
    }
    return panel;
}

const TarnNodeTool tarn_conflicts_tool = {serves, .panel = make_panel};
