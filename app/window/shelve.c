#include "app/window/shelve.h"

#include "app/window/widgets.h"
#include "core/document/library.h"

typedef struct {
    TarnSession *session;
    char *shelf, *name;
    TarnGraph *fragment;
} Entry;

static void free_entry(void *data)
{
    Entry *self = data;
    g_free(self->shelf);
    g_free(self->name);
    tarn_graph_unref(self->fragment);
    g_free(self);
}

static void save(const Entry *self)
{
    g_autoptr(GError) error = NULL;
    if (tarn_library_save(self->shelf, self->name, self->fragment, &error))
        tarn_session_notify(self->session, _("“%s” is in your library."), self->name);
    else
        tarn_session_notify(self->session, "%s", error->message);
}

void tarn_shelve(TarnSession *session, const char *shelf, const char *name, TarnGraph *fragment)
{
    Entry *self = g_new(Entry, 1);
    *self = (Entry){session, g_strdup(shelf), g_strdup(name), tarn_graph_ref(fragment)};
    g_autoptr(GPtrArray) names = tarn_library_list(shelf);
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        save(self);
        free_entry(self);
        return;
    }
    g_autofree char *heading = g_strdup_printf(_("Replace “%s” in your library?"), name);
    GtkWidget *dialog = tarn_dialog(session->window, heading, NULL, "replace", _("_Replace"));
    g_object_set_data_full(G_OBJECT(dialog), "entry", self, free_entry);
    on(dialog, "response::replace", save, self);
}
