/* The selected points' and segments' cells in the inspector. Each control shows the first selected
 * row's value, and sets that of all. */
#include "app/window/tools/network/editor.h"

#include "app/window/inspector/field.h"
#include "app/window/inspector/slider.h"

static const char *const keys[2][9] = {
    {"position", "height", "z_m", "width_m", "bank_deg", "falloff_m", "handles", "direction_deg"},
    {"type", "tags", "structure", "straight", "carves", "one_way", "from_handle_m", "to_handle_m"}};

typedef struct {
    Editor *editor;
    GtkWidget *summary, *loose, *sections[2], *titles[2], *position;
    GPtrArray *fields;
    guint firsts[2];     /* the rows that are shown */
    GVariant *direction; /* also of an automatic point */
} Panel;

static TarnNetworkTable table_of(const TarnParamField *field)
{
    return field->table->columns == tarn_point_columns ? TARN_POINTS : TARN_SEGMENTS;
}

static GVariant *get_cell(const TarnParamField *field)
{
    const Panel *self = field->owner;
    const TarnNetwork *network = self->editor->network;
    TarnNetworkTable table = table_of(field);
    if (field->id != self->editor->node ||
        self->firsts[table] >= tarn_network_count(network, table))
        return NULL;
    if (g_str_equal(field->param->key, "direction_deg"))
        return self->direction;
    return tarn_table_cell(field->param,
                           tarn_network_row(network, table, self->firsts[table])->cells);
}

static void set_cell(TarnParamField *field, GVariant *value)
{
    Editor *editor = ((Panel *)field->owner)->editor;
    value = value ? value : tarn_param_default(field->param);
    /* An entry reports its text when it loses the focus, changed or not. */
    if (field->param->type == TARN_PARAM_TEXT && tarn_value_equal(value, get_cell(field)))
        return;
    TarnGround ground;
    TarnNetwork *network = tarn_network_ref(editor->network);
    tarn_network_set(&network, &editor->selection, table_of(field), field->param->key, value,
                     tarn_tool_ground(&editor->tool, &ground));
    g_autofree char *label = g_strdup_printf(_("Change %s"), _(field->param->label));
    editor_commit(editor, network, label);
}

static void show_section(Panel *self, TarnNetworkTable table)
{
    g_autoptr(GArray) rows =
        tarn_selection_rows(&self->editor->selection, self->editor->network, table);
    self->firsts[table] = rows->len ? g_array_index(rows, guint, 0) : TARN_NONE;
    g_autofree char *title =
        g_strdup_printf(table == TARN_POINTS ? g_dngettext(GETTEXT_PACKAGE, "%u point selected",
                                                           "%u points selected", rows->len)
                                             : g_dngettext(GETTEXT_PACKAGE, "%u segment selected",
                                                           "%u segments selected", rows->len),
                        rows->len);
    gtk_label_set_text(GTK_LABEL(self->titles[table]), title);
    gtk_widget_set_visible(self->sections[table], rows->len > 0);
    if (table == TARN_POINTS)
        gtk_widget_set_visible(self->position, rows->len == 1);
}

/* Its own height spans the mountains, and one above the ground only cuttings and bridges. */
static void fit_height_slider(const Panel *self, const TarnParamField *field)
{
    const TarnScene *scene = self->editor->tool.session->scene;
    bool own = self->editor->network->points[self->firsts[TARN_POINTS]].own_height && scene;
    tarn_slider_set_span(field->controls[0], own ? scene->height->low : field->param->slider[0],
                         own ? scene->height->high : field->param->slider[1]);
}

void editor_panel_refresh(Editor *editor)
{
    Panel *self = editor->panel ? g_object_get_data(G_OBJECT(editor->panel), "panel") : NULL;
    if (!self)
        return;
    const TarnNetwork *network = editor->network;
    g_autofree char *summary =
        network->point_count
            ? g_strdup_printf(
                  _("Points: %u. Segments: %u. Select some in the viewport to set their "
                    "width, height, type and more."),
                  network->point_count, network->segment_count)
            : g_strdup(_("Click on the terrain to start a path."));
    gtk_label_set_text(GTK_LABEL(self->summary), summary);
    gtk_widget_set_visible(self->loose, network->joints->loose_count > 0);
    show_section(self, TARN_POINTS);
    show_section(self, TARN_SEGMENTS);
    guint point = self->firsts[TARN_POINTS];
    gtk_widget_set_visible(self->summary, point == TARN_NONE);
    g_clear_pointer(&self->direction, g_variant_unref);
    if (point != TARN_NONE)
        self->direction =
            g_variant_ref_sink(tarn_value_number(tarn_point_direction_deg(network, point)));
    for (guint i = 0; i < self->fields->len; i++) {
        TarnParamField *field = self->fields->pdata[i];
        if (point != TARN_NONE && g_str_equal(field->param->key, "z_m"))
            fit_height_slider(self, field);
        tarn_field_refresh(field);
    }
}

static GtkWidget *make_section(Panel *self, const TarnNode *node, TarnNetworkTable table)
{
    const TarnParam *param =
        tarn_type_param(node->type, table == TARN_POINTS ? "points" : "segments");
    self->titles[table] = tarn_label("", "heading");
    GtkWidget *box = tarn_styled(tarn_column(3, self->titles[table], NULL), "table-row");
    for (const char *const *key = keys[table]; *key; key++) {
        const TarnParam *column = tarn_network_column(table, *key);
        TarnParamField *field =
            tarn_field_new((TarnParamField){self->editor->tool.session, node->id, column, param,
                                            .get = get_cell, .set = set_cell, .owner = self});
        field->label = tarn_field_label(_(column->label), _(column->help));
        GtkWidget *row = tarn_row(6, field->label, tarn_expanding(field->widget), NULL);
        tarn_append(box, row);
        g_ptr_array_add(self->fields, field);
        if (column->type == TARN_PARAM_POSITION)
            self->position = row;
    }
    return self->sections[table] = box;
}

static void delete_loose(Editor *editor)
{
    TarnNetwork *network = tarn_network_ref(editor->network);
    tarn_network_delete_loose(&network);
    editor_commit(editor, network, _("Delete loose segments"));
}

static void free_panel(void *data)
{
    Panel *self = data;
    g_ptr_array_unref(self->fields);
    g_clear_pointer(&self->direction, g_variant_unref);
    g_free(self);
}

GtkWidget *editor_panel_new(Tool *tool, const TarnNode *node)
{
    Panel *self = g_new0(Panel, 1);
    self->editor = (Editor *)tool;
    self->fields = g_ptr_array_new();
    self->summary = tarn_paragraph("", "caption note");
    self->loose = gtk_button_new_with_label(_("Delete loose segments"));
    on(self->loose, "clicked", delete_loose, tool);
    GtkWidget *box =
        tarn_column(6, self->summary, self->loose, make_section(self, node, TARN_POINTS),
                    make_section(self, node, TARN_SEGMENTS), NULL);
    g_object_set_data_full(G_OBJECT(box), "panel", self, free_panel);
    g_set_weak_pointer(&self->editor->panel, box);
    editor_changed(self->editor);
    return box;
}
