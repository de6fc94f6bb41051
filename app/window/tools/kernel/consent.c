/* Only the question is here. What keeps code from running is the node itself. */
#include "app/window/tools/kernel/parts.h"

#include "app/window/widgets.h"
#include "core/glsl/trust.h"
#include "nodes/custom/kernel.h"

typedef struct {
    TarnSession *session;
    GHashTable *asked; /* codes, since the project was opened */
    GPtrArray *shown;  /* those in the dialog, while there is one */
    guint looking;
} Consent;

void consent_give(TarnSession *session, const char *code)
{
    tarn_trust_code(code);
    tarn_session_refresh(session);
}

static void look_soon(Consent *self);

static void on_answered(Consent *self, const char *response)
{
    for (guint i = 0; g_str_equal(response, "run") && i < self->shown->len; i++)
        consent_give(self->session, self->shown->pdata[i]);
    g_ptr_array_set_size(self->shown, 0);
    look_soon(self);
}

static void ask(Consent *self, GtkWidget *listing)
{
    GtkWidget *scrolled = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", listing,
                                       "hscrollbar-policy", GTK_POLICY_NEVER, "overlay-scrolling",
                                       FALSE, "width-request", 440, "height-request", 240, NULL);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(self->session->window), _("Run this project's code?"),
        _("These kernels are new to this computer. Code can hang the GPU, and your desktop with "
          "it, so run it only if you trust where it came from.")));
    adw_message_dialog_set_extra_child(dialog, tarn_styled(scrolled, "dense"));
    adw_message_dialog_add_responses(dialog, "cancel", _("_Not now"), "run", _("_Run"), NULL);
    adw_message_dialog_set_default_response(dialog, "cancel");
    on(dialog, "response", on_answered, self);
    gtk_window_present(GTK_WINDOW(dialog));
}

static gboolean look(void *data)
{
    Consent *self = data;
    self->looking = 0;
    if (!self->session->document || self->shown->len)
        return G_SOURCE_REMOVE;
    GtkWidget *listing = NULL;
    for (int i = 0; i < tarn_graph_count(self->session->graph); i++) {
        const TarnNode *node = tarn_graph_at(self->session->graph, i);
        const char *code = tarn_kernel_awaits_consent(node) ? tarn_node_text(node, "code") : NULL;
        if (!code || !g_hash_table_add(self->asked, g_strdup(code)))
            continue;
        GtkWidget *view = code_view_new(code);
        g_object_set(view, "editable", FALSE, "focusable", FALSE, NULL);
        listing = listing ? listing : tarn_column(2, NULL);
        tarn_append(listing, tarn_label(tarn_node_title(node), "section"));
        tarn_append(listing, view);
        g_ptr_array_add(self->shown, g_strdup(code));
    }
    if (listing)
        ask(self, listing);
    return G_SOURCE_REMOVE;
}

/* By then the window is on the screen, and the edit that brought the code is over. */
static void look_soon(Consent *self)
{
    if (!self->looking)
        self->looking = g_timeout_add(100, look, self);
}

static void on_opened(Consent *self)
{
    g_hash_table_remove_all(self->asked);
    look_soon(self);
}

static void clear_consent(void *data)
{
    Consent *self = data;
    g_clear_handle_id(&self->looking, g_source_remove);
    g_hash_table_unref(self->asked);
    g_ptr_array_unref(self->shown);
}

void consent_watch(TarnSession *session)
{
    Consent *self = tarn_session_own(session, sizeof *self, clear_consent);
    *self = (Consent){session, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      g_ptr_array_new_with_free_func(g_free)};
    tarn_session_listen(session, "opened", on_opened, self);
    tarn_session_listen(session, "graph-changed", look_soon, self);
}
