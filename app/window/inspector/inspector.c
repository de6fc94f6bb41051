#include "app/window/inspector/inspector.h"

#include "app/window/inspector/field.h"
#include "app/window/shelve.h"
#include "app/window/tools/paint/freeze.h"
#include "app/window/tools/tool.h"
#include "app/window/widgets.h"
#include "core/eval/lock.h"
#include "core/graph/fragment.h"

typedef struct {
    TarnSession *session;
    GtkWidget *box, *problem, *histogram;
    GPtrArray *fields;
    TarnKey shape;       /* of what the widgets were made for */
    GHashTable *flipped; /* the names of the groups that are not open or closed as usual */
    guint rebuilding;
} Inspector;

static TarnKey add_node_shape(TarnKey key, const TarnNode *node)
{
    g_autofree char *editor = tarn_json_print(node->editor);
    key =
        tarn_key_add_text(tarn_key_add_text(tarn_key_add_text(key, node->id), node->name), editor);
    key = tarn_key_add(tarn_key_add_text(key, node->problem), node->links->data,
                       node->links->len * sizeof(TarnLink));
    for (int i = 0; node->type && i < node->type->param_count; i++) {
        const TarnParam *param = &node->type->params[i];
        size_t facts[] = {(uintptr_t)param, tarn_node_shows_param(node, param),
                          param->columns && !param->own_editor ? tarn_value_length(node->values[i])
                                                               : 0};
        key = tarn_key_add(key, facts, sizeof facts);
    }
    key.low += tarn_node_has_locked_result(node);
    return tarn_key_add_text(key, node->parent);
}

/* Changes when the widgets must be made anew, but not during a drag. */
static TarnKey shape_of(const TarnSession *session)
{
    const TarnNode *active = tarn_session_active(session);
    TarnKey key = tarn_key_add_text((TarnKey){0}, session->output);
    for (int i = 0; i < tarn_graph_count(session->graph); i++) {
        const TarnNode *node = tarn_graph_at(session->graph, i);
        if (active ? node == active || (node->parent &&
                                        tarn_graph_is_inside(session->graph, node->id, active->id))
                   : tarn_object_get(node->editor, "pinned") != NULL)
            key = add_node_shape(key, node);
    }
    const TarnWorld *world = &session->graph->world;
    double facts[] = {world->size_m[0], world->size_m[1], world->samples.width,
                      world->samples.height};
    return active ? key : tarn_key_add(key, facts, sizeof facts);
}

static GtkWidget *add_section(Inspector *self, const char *title, bool open)
{
    return tarn_section_add(self->box, title, open, self->flipped);
}

static void add_params(Inspector *self, const TarnNode *node)
{
    g_autoptr(GHashTable) sections = g_hash_table_new(g_str_hash, g_str_equal);
    GtkWidget *plain = tarn_column(3, NULL);
    const TarnParam *limits[2];
    if (tarn_node_range_params(node, limits))
        tarn_append(self->box, self->histogram = tarn_range_histogram_new(self->session));
    tarn_append(self->box, plain);
    bool has_presets = node->type->own_param_count && !tarn_node_structure(node) &&
                       !tarn_node_has_role(node, TARN_ROLE_RASTER);
    if (has_presets && node->type->presets)
        tarn_append(plain, tarn_presets_row_new(self->session));
    for (const TarnParam *param = node->type->params; param->key; param++) {
        if (!tarn_node_shows_param(node, param) || param->own_editor)
            continue;
        GtkWidget *rows = param->group ? g_hash_table_lookup(sections, param->group) : plain;
        if (!rows) {
            rows = add_section(self, _(param->group),
                               param - node->type->params >= node->type->own_param_count);
            g_hash_table_insert(sections, (char *)param->group, rows);
        }
        tarn_param_row_add(rows, self->fields, self->session, node, param);
    }
    if (has_presets && !node->type->presets)
        tarn_append(plain, tarn_presets_row_new(self->session));
}

static void on_remove_param(void *data, const char *key)
{
    Inspector *self = data;
    TarnEdit edit = tarn_session_edit(self->session, _("Remove a parameter"));
    tarn_edit_set_param(edit.graph, tarn_session_active(self->session)->id, key, NULL, &edit.error);
    tarn_edit_finish(&edit);
}

static void add_cures(Inspector *self, const TarnNode *node)
{
    for (size_t i = 0; i < tarn_value_length(node->params); i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(node->params, i, &key);
        const TarnParam *param = tarn_type_param(node->type, key);
        g_autofree char *label = g_strdup_printf(param ? _("Reset “%s”") : _("Remove “%s”"), key);
        if (!param || !tarn_param_check(param, value, NULL))
            tarn_append(self->box, tarn_menu_item(label, on_remove_param, self, key));
    }
}

static void on_view_output(void *session, const char *port)
{
    tarn_session_view_output(session, g_intern_string(port));
}

static void add_ports(Inspector *self, const TarnNode *node)
{
    g_autoptr(GPtrArray) keys = tarn_node_input_keys(node);
    GtkWidget *inputs = keys->len ? add_section(self, _("Inputs"), true) : NULL;
    for (guint i = 0; i < keys->len; i++)
        tarn_append(inputs, tarn_input_row_new(self->session, node, keys->pdata[i], NULL));
    if (node->type->output_count < 2)
        return;
    GtkWidget *outputs = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                                      "homogeneous", TRUE, NULL);
    for (const TarnPort *port = node->type->outputs; port->key; port++) {
        GtkWidget *button =
            tarn_menu_item(_(port->label), on_view_output, self->session, port->key);
        tarn_set_class(button, "current",
                       self->session->output ? g_str_equal(self->session->output, port->key)
                                             : port == node->type->outputs);
        gtk_widget_set_tooltip_text(button, _(port->help));
        gtk_flow_box_append(GTK_FLOW_BOX(outputs), button);
        gtk_widget_set_focusable(gtk_widget_get_parent(button), FALSE);
    }
    tarn_append(add_section(self, _("Show an output"), true), outputs);
}

/* The marked parameters of the nodes in a group, or in the whole project. Returns whether any. */
static bool add_marked(Inspector *self, const char *group, const char *list)
{
    const TarnGraph *graph = self->session->graph;
    guint before = self->fields->len;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        GtkWidget *rows = NULL;
        for (int k = 0; node->type && k < node->type->param_count; k++) {
            if (!tarn_node_marks(node, list, node->type->params[k].key) ||
                (group && !tarn_graph_is_inside(graph, node->id, group)))
                continue;
            if (!rows)
                tarn_append(self->box, rows = tarn_column(
                                           3, tarn_label(tarn_node_title(node), "section"), NULL));
            tarn_param_row_add(rows, self->fields, self->session, node, &node->type->params[k]);
        }
    }
    return self->fields->len > before;
}

static void on_save_group(void *data, const char *name)
{
    TarnSession *session = data;
    const TarnNode *group = tarn_session_active(session);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (char *)group->id);
    g_autoptr(TarnGraph) named = tarn_document_draft(session->document);
    tarn_edit_rename_node(named, group->id, name);
    g_autoptr(GPtrArray) inputs =
        tarn_group_ports(session->graph, group->id, TARN_STRUCTURE_GROUP_INPUT);
    for (guint i = 0; i < inputs->len; i++)
        tarn_edit_disconnect(named, ((TarnNode *)inputs->pdata[i])->id, "in");
    /* Pins belong to the project. */
    for (int i = 0; i < tarn_graph_count(named); i++)
        tarn_edit_set_editor_state(named, tarn_graph_at(named, i)->id, "pinned", NULL);
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(named, ids);
    tarn_shelve(session, "groups", name, fragment);
}

static void ask_group_name(Inspector *self)
{
    tarn_ask_text(self->box, _("Save the group as"),
                  tarn_node_title(tarn_session_active(self->session)), on_save_group,
                  self->session);
}

static void add_group(Inspector *self, const TarnNode *group)
{
    add_params(self, group);
    if (!add_marked(self, group->id, "promoted"))
        tarn_append(self->box,
                    tarn_paragraph(_("Double-click the group to enter it. In there, right-click a "
                                     "parameter to promote it to this panel."),
                                   "dim-label"));
    g_autoptr(GPtrArray) ports =
        tarn_group_ports(self->session->graph, group->id, TARN_STRUCTURE_GROUP_INPUT);
    GtkWidget *inputs = ports->len ? add_section(self, _("Inputs"), true) : NULL;
    for (guint i = 0; i < ports->len; i++)
        tarn_append(inputs, tarn_input_row_new(self->session, ports->pdata[i], "in",
                                               tarn_node_title(ports->pdata[i])));
    GtkWidget *save = gtk_button_new_with_label(_("Save to my library…"));
    on(save, "clicked", ask_group_name, self);
    tarn_append(self->box, save);
}

static void add_panels(Inspector *self, const TarnNode *node)
{
    g_autoptr(GPtrArray) tools = tarn_active_tools(self->session);
    for (guint i = 0; i < tools->len; i++) {
        Tool *tool = tools->pdata[i];
        GtkWidget *panel = tool->type->panel ? tool->type->panel(tool, node) : NULL;
        if (panel)
            tarn_append(self->box, panel);
    }
}

static void add_node(Inspector *self, const TarnNode *node)
{
    GtkWidget *title =
        tarn_row(0, tarn_expanding(tarn_label(tarn_node_title(node), "title-4")),
                 tarn_icon_button("document-edit-symbolic", _("Rename (F2)"), "win.rename"), NULL);
    tarn_append(self->box, title);
    if (node->type)
        tarn_append(
            self->box,
            tarn_row(2, tarn_expanding(tarn_paragraph(_(node->type->help), "dim-label caption")),
                     tarn_icon_button("help-browser-symbolic", _("Help (F1)"), "win.help"), NULL));
    tarn_append(self->box, self->problem = tarn_paragraph("", "problem"));
    tarn_append(self->box, tarn_notes_panel_new(self->session, node->id));
    if (!node->type)
        return;
    tarn_freezing_add(self->session, title);
    tarn_locking_add(self->session, title, self->box);
    if (tarn_node_structure(node) == TARN_STRUCTURE_GROUP) {
        add_group(self, node);
    } else {
        add_cures(self, node);
        tarn_exporting_add(self->session, self->box);
        add_panels(self, node);
        add_params(self, node);
        add_ports(self, node);
    }
}

static void add_project(Inspector *self)
{
    const TarnWorld *world = &self->session->graph->world;
    g_autofree char *east = tarn_format_length(world->size_m[0]);
    g_autofree char *north = tarn_format_length(world->size_m[1]);
    g_autofree char *facts = g_strdup_printf(_("%s × %s, built at %d × %d samples"), east, north,
                                             world->samples.width, world->samples.height);
    tarn_append(self->box, tarn_row(0, tarn_expanding(tarn_label(_("Project"), "title-4")),
                                    g_object_new(GTK_TYPE_BUTTON, "label", _("World…"),
                                                 "action-name", "win.world", NULL),
                                    NULL));
    tarn_append(self->box, tarn_paragraph(facts, "dim-label caption"));
    if (!add_marked(self, NULL, "pinned"))
        tarn_append(self->box, tarn_paragraph(_("Select a node or a layer to edit it. Right-click "
                                                "any of its parameters to pin it here."),
                                              "dim-label"));
}

static void show_results(Inspector *self)
{
    const TarnNode *node = tarn_session_active(self->session);
    const char *problem = node ? tarn_session_problem(self->session, node->id) : NULL;
    if (problem && tarn_node_is_raster(node, TARN_RASTER_MATERIAL) &&
        tarn_graph_facts(self->session->graph, node->id)->unfinished)
        problem = _("It lies nowhere yet. Give it a mask, or make it the base.");
    if (self->problem) {
        gtk_label_set_text(GTK_LABEL(self->problem),
                           problem && *problem
                               ? problem
                               : _("It waits for a node that it reads, which has a problem."));
        gtk_widget_set_visible(self->problem, problem != NULL);
        tarn_set_class(self->problem, "caution",
                       node && tarn_graph_facts(self->session->graph, node->id)->unfinished);
    }
    if (self->histogram)
        gtk_widget_queue_draw(self->histogram);
    tarn_range_fit_sliders(self->session, self->fields);
}

static gboolean rebuild(void *data)
{
    Inspector *self = data;
    self->rebuilding = 0;
    if (!self->session->document)
        return G_SOURCE_REMOVE;
    g_ptr_array_set_size(self->fields, 0);
    self->problem = self->histogram = NULL;
    tarn_box_clear(self->box);
    self->shape = shape_of(self->session);
    if (tarn_session_active(self->session))
        add_node(self, tarn_session_active(self->session));
    else
        add_project(self);
    show_results(self);
    return G_SOURCE_REMOVE;
}

/* The rebuild waits for the main loop, since the change may come from one of these widgets. */
static void on_changed(Inspector *self)
{
    TarnKey shape = shape_of(self->session);
    if (!tarn_key_equal(&shape, &self->shape) && !self->rebuilding)
        self->rebuilding = g_idle_add_full(G_PRIORITY_HIGH, rebuild, self, NULL);
    for (guint i = 0; !self->rebuilding && i < self->fields->len; i++)
        tarn_field_refresh(self->fields->pdata[i]);
    if (self->histogram)
        gtk_widget_queue_draw(self->histogram);
}

static void clear_inspector(void *data)
{
    Inspector *self = data;
    g_clear_handle_id(&self->rebuilding, g_source_remove);
    g_ptr_array_unref(self->fields);
    g_hash_table_unref(self->flipped);
}

GtkWidget *tarn_inspector_new(TarnSession *session)
{
    Inspector *self = tarn_session_own(session, sizeof *self, clear_inspector);
    *self = (Inspector){session, tarn_styled(tarn_column(8, NULL), "inspector-content"),
                        .fields = g_ptr_array_new(), .flipped = g_hash_table_new(NULL, NULL)};
    tarn_session_listen(session, "graph-changed", on_changed, self);
    tarn_session_listen(session, "selection-changed", on_changed, self);
    tarn_session_listen(session, "results-changed", show_results, self);
    rebuild(self);
    GtkWidget *scrolled = tarn_styled(tarn_scrolled(self->box), "inspector dense");
    gtk_widget_set_size_request(scrolled, 300, -1);
    return scrolled;
}
