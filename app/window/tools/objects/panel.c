/* The selected objects' cells in the inspector. Each control shows the first one's value, and sets
 * that of all. */
#include "app/window/tools/objects/placer.h"

#include "app/window/inspector/field.h"

typedef struct {
    Placer *placer;
    GtkWidget *summary, *section, *title, *what, *problem, *position;
    GPtrArray *fields;
    GVariant *first; /* its cells, or NULL */
} Panel;

static GVariant *get_cell(const TarnParamField *field)
{
    const Panel *self = field->owner;
    return self->first && field->id == self->placer->node
               ? tarn_table_cell(field->param, self->first)
               : NULL;
}

static void set_cell(TarnParamField *field, GVariant *value)
{
    Placer *placer = ((Panel *)field->owner)->placer;
    TarnEdit edit = tarn_session_edit(field->session, _("Change objects"));
    tarn_edit_set_objects_cell(edit.graph, field->id, placer->selection, field->param->key, value,
                               &edit.error);
    placer_finish(placer, &edit);
}

void placer_panel_refresh(Placer *placer)
{
    Panel *self = placer->panel ? g_object_get_data(G_OBJECT(placer->panel), "panel") : NULL;
    if (!self)
        return;
    g_autoptr(GPtrArray) chosen = tarn_objects_selected(placer->objects, placer->selection);
    const TarnObject *first = chosen->len ? chosen->pdata[0] : NULL;
    g_clear_pointer(&self->first, g_variant_unref);
    guint count = placer->objects->count;
    g_autofree char *summary =
        count
            ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u object. Select it in the viewport.",
                                          "%u objects. Select some in the viewport.", count),
                              count)
            : g_strdup(_("No objects of its own. Choose Place above the viewport, and click the "
                         "terrain."));
    gtk_label_set_text(GTK_LABEL(self->summary), summary);
    gtk_widget_set_visible(self->summary, !first);
    gtk_widget_set_visible(self->section, first != NULL);
    if (!first)
        return;
    self->first = g_variant_ref(first->cells);
    g_autofree char *title = g_strdup_printf(_("%u of %u selected"), chosen->len, count);
    const TarnAsset *asset = placer_asset_of(placer, first);
    gtk_label_set_text(GTK_LABEL(self->title), title);
    gtk_label_set_text(GTK_LABEL(self->problem), asset && asset->problem ? asset->problem : "");
    gtk_widget_set_visible(self->problem, asset && asset->problem);
    gtk_widget_set_visible(self->position, chosen->len == 1);
    tarn_choice_button_show(self->what, placer_name_of(placer, first->cells));
    for (guint i = 0; i < self->fields->len; i++)
        tarn_field_refresh(self->fields->pdata[i]);
}

static GtkWidget *make_section(Panel *self, const TarnNode *node)
{
    const TarnParam *table = tarn_type_param(node->type, "objects");
    GtkWidget *edit =
        tarn_icon_button("document-edit-symbolic", _("Edit the asset and its behaviours"), NULL);
    on(edit, "clicked", placer_edit_asset, self->placer);
    self->title = tarn_label("", "heading");
    self->problem = tarn_paragraph("", "caption problem");
    self->what = tarn_choice_button(_("What it is"), placer_list_to_become, self->placer);
    GtkWidget *box = tarn_column(
        3, self->title, self->problem,
        tarn_row(6,
                 tarn_field_label(_("Asset"), _("What it is. Choosing another keeps its place.")),
                 tarn_expanding(self->what), edit, NULL),
        NULL);
    for (const TarnParam *column = tarn_column_find(table->columns, "position"); column->key;
         column++) {
        TarnParamField *field =
            tarn_field_new((TarnParamField){self->placer->tool.session, node->id, column, table,
                                            .get = get_cell, .set = set_cell, .owner = self});
        field->label = tarn_field_label(_(column->label), _(column->help));
        bool wide = column->type == TARN_PARAM_POSITION;
        GtkWidget *row = (wide ? tarn_column : tarn_row)(wide ? 2 : 6, field->label,
                                                         tarn_expanding(field->widget), NULL);
        tarn_append(box, row);
        g_ptr_array_add(self->fields, field);
        self->position = wide ? row : self->position;
    }
    return self->section = tarn_styled(box, "table-row");
}

static void on_behaviour(void *data, const char *name)
{
    Placer *self = data;
    const TarnNode *node = tarn_session_active(self->tool.session);
    tarn_session_set_param(self->tool.session, node->id, tarn_type_param(node->type, "behaviour"),
                           g_variant_new_string(name));
}

static GtkWidget *list_behaviours(void *self)
{
    GtkWidget *menu = tarn_column(0, NULL);
    const TarnAssets *assets = placer_assets(self);
    g_autoptr(GPtrArray) names = assets ? tarn_assets_behaviour_names(assets) : NULL;
    for (guint i = 0; names && i < names->len; i++)
        tarn_append(menu, tarn_menu_item(names->pdata[i], on_behaviour, self, names->pdata[i]));
    return menu;
}

static void free_panel(void *data)
{
    Panel *self = data;
    g_ptr_array_unref(self->fields);
    g_clear_pointer(&self->first, g_variant_unref);
    g_free(self);
}

GtkWidget *placer_panel_new(Tool *tool, const TarnNode *node)
{
    Panel *self = g_new0(Panel, 1);
    self->placer = (Placer *)tool;
    self->fields = g_ptr_array_new();
    self->summary = tarn_paragraph("", "caption note");
    GtkWidget *box = tarn_column(6, self->summary, make_section(self, node), NULL);
    if (tarn_node_is_stamp(node))
        tarn_append(box, tarn_menu_button(NULL, _("Choose a behaviour"),
                                          _("The behaviours that the project's assets have"),
                                          list_behaviours, tool));
    g_object_set_data_full(G_OBJECT(box), "panel", self, free_panel);
    g_set_weak_pointer(&self->placer->panel, box);
    placer_changed(self->placer);
    return box;
}
