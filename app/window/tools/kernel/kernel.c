/* A kernel's code is edited over the viewport, where there is room and the result is in sight. */
#include "app/window/tools/kernel/parts.h"

#include "app/window/shelve.h"
#include "app/window/tools/tool.h"
#include "app/window/widgets.h"
#include "core/glsl/trust.h"
#include "core/graph/fragment.h"
#include "nodes/custom/kernel.h"

enum { PAUSE_MS = 300 }; /* in typing, after which the code is compiled */

typedef struct {
    Tool tool;
    bool folded;
} KernelTool;

/* It lives as long as its widget. */
typedef struct {
    TarnSession *session;
    const char *id;
    GtkWidget *view, *problem, *run;
    char *code;       /* the node's, as last seen */
    TarnNode *before; /* the node when typing began */
    guint pause;
} Editor;

static const TarnNode *node_of(const Editor *self)
{
    const TarnNode *node =
        self->session->document ? tarn_graph_find(self->session->graph, self->id) : NULL;
    return node && tarn_node_is_kernel(node) ? node : NULL;
}

/* A name that is half typed costs its value or its wire. They return when it does. */
static void restore_lost(TarnGraph *graph, const TarnNode *before, const TarnNodeType *last)
{
    const TarnNodeType *type = tarn_graph_find(graph, before->id)->type;
    for (const TarnParam *param = type->params; param->key; param++) {
        GVariant *value = tarn_object_get(before->params, param->key);
        if (value && type != last &&
            !tarn_object_get(tarn_graph_find(graph, before->id)->params, param->key))
            tarn_edit_set_param(graph, before->id, param->key, value, NULL);
    }
    for (const TarnPort *port = type->inputs; port->key; port++) {
        const TarnLink *link = tarn_node_link(before, port->key);
        if (link && !tarn_type_input(last, port->key))
            tarn_edit_connect(graph, link->from, link->from_port, before->id, port->key, NULL);
    }
}

/* What the user types over code that may run, may run. */
static void apply(Editor *self)
{
    bool typed = self->pause != 0;
    g_clear_handle_id(&self->pause, g_source_remove);
    const TarnNode *node = typed ? node_of(self) : NULL;
    g_autofree char *code = node ? code_view_text(self->view) : NULL;
    if (!node || tarn_kernel_awaits_consent(node) || g_str_equal(code, self->code))
        return;
    self->before = self->before ? self->before : tarn_node_ref(node);
    tarn_trust_code(code);
    TarnEdit edit = tarn_session_edit(self->session, _("Change the code"));
    if (tarn_edit_set_param(edit.graph, self->id, "code", g_variant_new_string(code), &edit.error))
        restore_lost(edit.graph, self->before, node->type);
    tarn_edit_finish(&edit);
}

static gboolean on_pause(void *data)
{
    apply(data);
    return G_SOURCE_REMOVE;
}

static void on_typed(Editor *self)
{
    g_clear_handle_id(&self->pause, g_source_remove);
    self->pause = g_timeout_add(PAUSE_MS, on_pause, self);
}

/* Saving and undoing must see what was typed a moment ago. */
static gboolean on_key(Editor *self, guint key)
{
    if (key == GDK_KEY_Control_L || key == GDK_KEY_Control_R)
        apply(self);
    return FALSE;
}

static void on_left(Editor *self)
{
    apply(self);
    g_clear_pointer(&self->before, tarn_node_unref);
}

static void show_state(Editor *self)
{
    const TarnNode *node = node_of(self);
    if (!node)
        return;
    const char *code = tarn_node_text(node, "code");
    if (!g_str_equal(code, self->code)) {
        g_autofree char *shown = code_view_text(self->view);
        g_free(self->code);
        self->code = g_strdup(code);
        if (!g_str_equal(code, shown))
            gtk_text_buffer_set_text(gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view)), code, -1);
        g_clear_handle_id(&self->pause, g_source_remove);
    }
    bool awaits = tarn_kernel_awaits_consent(node);
    const char *problem = tarn_session_problem(self->session, self->id);
    int line = tarn_kernel_fault_line(problem);
    gtk_text_view_set_editable(GTK_TEXT_VIEW(self->view), !awaits && !tarn_node_is_locked(node));
    gtk_widget_set_visible(self->run, awaits);
    gtk_widget_set_visible(self->problem, line > 0);
    gtk_label_set_text(GTK_LABEL(self->problem), line > 0 ? problem : "");
    code_view_mark_line(self->view, line);
}

static void on_run(Editor *self)
{
    consent_give(self->session, self->code);
    show_state(self);
}

static void on_folded(GtkExpander *expander, GParamSpec *property, KernelTool *tool)
{
    tool->folded = !gtk_expander_get_expanded(expander);
}

static void free_editor(void *data)
{
    Editor *self = data;
    g_clear_handle_id(&self->pause, g_source_remove);
    g_clear_pointer(&self->before, tarn_node_unref);
    g_free(self->code);
    g_free(self);
}

static GtkWidget *make_editor(Tool *tool, const TarnNode *node)
{
    Editor *self = g_new(Editor, 1);
    const char *code = tarn_node_text(node, "code");
    *self = (Editor){tool->session,
                     node->id,
                     code_view_new(code),
                     tarn_paragraph("", "problem"),
                     gtk_button_new_with_label(_("I trust this code: run it")),
                     g_strdup(code)};
    gtk_widget_set_name(self->view, "code");
    gtk_widget_set_name(self->run, "run-code");
    gtk_label_set_max_width_chars(GTK_LABEL(self->problem), 1);
    g_object_set_data_full(G_OBJECT(self->view), "editor", self, free_editor);
    on(gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view)), "changed", on_typed, self);
    on(tarn_add_controller(self->view, gtk_event_controller_focus_new()), "leave", on_left, self);
    GtkEventController *keys = tarn_add_controller(self->view, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    on(keys, "key-pressed", on_key, self);
    on(self->run, "clicked", on_run, self);
    tarn_session_listen_while(tool->session, "graph-changed", show_state, self, self->view);
    tarn_session_listen_while(tool->session, "results-changed", show_state, self, self->view);
    show_state(self);

    GtkWidget *scrolled =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hscrollbar-policy",
                     GTK_POLICY_NEVER, "width-request", 440, "min-content-height", 130,
                     "max-content-height", 300, "propagate-natural-height", TRUE, NULL);
    GtkWidget *expander = g_object_new(
        GTK_TYPE_EXPANDER, "label", _("Code"), "expanded", !((KernelTool *)tool)->folded, "child",
        tarn_column(3, scrolled, self->problem, self->run, NULL), NULL);
    g_signal_connect(expander, "notify::expanded", G_CALLBACK(on_folded), tool);
    return expander;
}

static void save_as(void *data, const char *name)
{
    TarnSession *session = data;
    const TarnNode *node = tarn_session_active(session);
    g_autoptr(TarnGraph) graph = tarn_document_draft(session->document);
    tarn_edit_rename_node(graph, node->id, name);
    tarn_edit_set_editor_state(graph, node->id, "pinned", NULL);
    /* An input called `terrain` is wired to Height wherever it is pasted. */
    for (guint i = 0; i < node->links->len; i++)
        if (!g_str_equal(tarn_node_link_at(node, i)->port, "terrain"))
            tarn_edit_disconnect(graph, node->id, tarn_node_link_at(node, i)->port);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (char *)node->id);
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(graph, ids);
    tarn_shelve(session, "groups", name, fragment);
}

static void ask_name(TarnSession *session)
{
    tarn_ask_text(session->window, _("Save the kernel as"),
                  tarn_node_title(tarn_session_active(session)), save_as, session);
}

static GtkWidget *list_words(void *data)
{
    static const char *const words[][2] = {
        {"in", N_("What lies beneath")},
        {"position", N_("Metres east and north")},
        {"spacing_m, world_m, sea_level_m", N_("The grid and the world")},
        {"#input rock", N_("A field input; “#input colour NAME” for a colour")},
        {"#param float size_m = 5 from 1 to 9",
         N_("Or int, bool, seed, position, colour, curve, gradient")},
        {"#output mask", N_("Or height, field, colour")},
        {"#radius 50", N_("How far it reads: metres, or a parameter")},
        {"in_at(vec2(10, 0))", N_("An input, some metres away")},
        {"in_near(ivec2(1, 0))", N_("An input, some samples away")},
        {"in_gradient()", N_("Its rise per metre east and north")},
        {"fractal(position, 500, 4, 1)", N_("Noise: place, feature size, octaves, seed")},
        {"ease(from, to, x), saturate(x)", N_("From 0 to 1, smoothly or clamped")},
        {"bearing(degrees)", N_("The unit vector of a compass bearing")},
    };
    GtkWidget *grid = tarn_styled(
        g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 16, NULL), "menu-note");
    for (int i = 0; i < (int)G_N_ELEMENTS(words); i++) {
        for (int column = 0; column < 2; column++) {
            GtkWidget *label =
                g_object_new(GTK_TYPE_LABEL, "label", column ? _(words[i][1]) : words[i][0],
                             "xalign", 0.0, NULL);
            gtk_grid_attach(GTK_GRID(grid), tarn_styled(label, column ? "dim-label" : "monospace"),
                            column, i, 1, 1);
        }
    }
    return grid;
}

static GtkWidget *make_panel(Tool *tool, const TarnNode *node)
{
    GtkWidget *save = gtk_button_new_with_label(_("Save to my library…"));
    gtk_widget_set_name(save, "save-kernel");
    on(save, "clicked", ask_name, tool->session);
    return tarn_row(
        4, tarn_expanding(save),
        tarn_menu_button(NULL, _("Syntax"), _("What the code can use"), list_words, NULL), NULL);
}

static void init(Tool *tool)
{
    consent_watch(tool->session);
}

const TarnNodeTool tarn_kernel_tool = {tarn_node_is_kernel, sizeof(KernelTool), init,
                                       .panel = make_panel, .bar = make_editor};
