/* The layer view's commands. */
#include "app/window/layers/panel.h"

#include "app/window/layers/adding.h"
#include "app/window/shell/shipped.h"
#include "app/window/shelve.h"
#include "app/window/widgets.h"
#include "core/document/library.h"
#include "core/document/project.h"
#include "core/graph/fragment.h"

static const TarnRow *active_row(const TarnLayerPanel *self)
{
    const TarnNode *node = tarn_session_active(self->session);
    return node ? tarn_layers_row(self->session->layers,
                                  tarn_session_result_of(self->session, node->id))
                : NULL;
}

/* Above the active row; else on top of Height, which is made if need be. */
static TarnSlot slot_for_new(TarnLayerPanel *self)
{
    const TarnRow *row = active_row(self);
    if (row && (!row->node->type || row->node->type->output_count))
        return tarn_row_slot(row);
    if (!tarn_graph_raster(self->session->graph, TARN_RASTER_HEIGHT)) {
        TarnEdit edit = tarn_session_edit(self->session, _("Add a raster"));
        tarn_layers_add_raster(edit.graph, TARN_RASTER_HEIGHT);
        tarn_edit_finish(&edit);
    }
    return (TarnSlot){tarn_graph_raster(self->session->graph, TARN_RASTER_HEIGHT)->id, "in"};
}

static void add_layer(TarnLayerPanel *self)
{
    tarn_show_gallery(self->session, self->tools, slot_for_new(self));
}

static void add_reference(TarnLayerPanel *self)
{
    tarn_show_sources(self->session, self->tools, slot_for_new(self), true);
}

static void add_mask(TarnLayerPanel *self)
{
    if (tarn_node_is_layer(active_row(self)->node))
        tarn_show_gallery(self->session, self->tools,
                          (TarnSlot){active_row(self)->node->id, "mask"});
}

/* The selected layers of the active one's stack go into it. */
static void add_folder(TarnLayerPanel *self)
{
    TarnSlot slot = slot_for_new(self);
    const TarnRow *active = active_row(self);
    TarnEdit edit = tarn_session_edit(self->session, _("Add a folder"));
    const char *folder = tarn_add_folder(&edit, slot);
    tarn_edit_rename_node(edit.graph, folder, _("Folder"));
    for (guint i = active && self->session->selection->len > 1 ? active->stack->rows->len : 0;
         i-- > 0 && !edit.error;) {
        const TarnNode *node = tarn_stack_row(active->stack, i)->node;
        if (tarn_session_is_selected(self->session, node->id) && tarn_node_is_layer(node))
            tarn_layers_move(edit.graph, node->id, (TarnSlot){folder, TARN_FOLDER_PORT},
                             &edit.error);
    }
    tarn_edit_finish_and_select(&edit, folder);
}

static void duplicate(TarnLayerPanel *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Duplicate"));
    tarn_edit_finish_and_select(
        &edit,
        tarn_layers_duplicate(edit.graph, tarn_session_active(self->session)->id, &edit.error));
}

static void delete_selected(TarnLayerPanel *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Delete"));
    for (guint i = 0; i < self->session->selection->len; i++)
        tarn_layers_delete(edit.graph, self->session->selection->pdata[i]);
    tarn_edit_finish(&edit);
}

static void solo(TarnLayerPanel *self)
{
    const char *id = active_row(self)->node->id;
    tarn_session_pin(self->session,
                     self->session->solo && self->session->pin.node == id ? NULL : id, true);
}

static void lock(TarnLayerPanel *self)
{
    bool locked = tarn_node_is_locked(tarn_session_active(self->session));
    TarnEdit edit = tarn_session_edit(self->session, locked ? _("Unlock") : _("Lock"));
    for (guint i = 0; i < self->session->selection->len; i++)
        tarn_edit_set_editor_state(edit.graph, self->session->selection->pdata[i], "locked",
                                   locked ? NULL : g_variant_new_boolean(TRUE));
    tarn_edit_finish(&edit);
}

static void move_by(TarnLayerPanel *self, int way)
{
    const TarnRow *row = active_row(self);
    if (tarn_node_is_raster(row->node, TARN_RASTER_MATERIAL)) {
        layer_panel_move_material(self, row->node->id, -way);
        return;
    }
    const TarnRow *other = row;
    do
        other = tarn_stack_row(row->stack, other->place + (guint)way);
    while (other && tarn_node_only_passes_on(other->node));
    if (!other || tarn_node_has_role(other->node, TARN_ROLE_RASTER))
        return;
    TarnEdit edit = tarn_session_edit(self->session, _("Move a layer"));
    tarn_layers_move(edit.graph, row->node->id,
                     way < 0 ? tarn_row_slot(other) : (TarnSlot){other->node->id, "in"},
                     &edit.error);
    tarn_edit_finish(&edit);
}

static void move_up(TarnLayerPanel *self)
{
    move_by(self, -1);
}

static void move_down(TarnLayerPanel *self)
{
    move_by(self, 1);
}

static void select_by(TarnLayerPanel *self, int way)
{
    const LayerLine *line =
        active_row(self) ? layer_panel_line(self, active_row(self)->node->id) : NULL;
    guint index = 0;
    if (g_ptr_array_find(self->lines, line, &index))
        index += (guint)way;
    if (index < self->lines->len)
        tarn_session_select(self->session, ((LayerLine *)self->lines->pdata[index])->id);
}

static void select_above(TarnLayerPanel *self)
{
    select_by(self, -1);
}

static void select_below(TarnLayerPanel *self)
{
    select_by(self, 1);
}

static void select_nothing(TarnLayerPanel *self)
{
    tarn_session_select(self->session, NULL);
}

static void on_raster_named(void *data, const char *name)
{
    TarnLayerPanel *self = data;
    TarnEdit edit = tarn_session_edit(self->session, _("Add a raster"));
    tarn_edit_finish_and_select(&edit,
                                tarn_add_named_raster(edit.graph, self->new_role, name).reader);
    gtk_widget_grab_focus(self->keys);
}

static void add_raster(void *data, const char *role)
{
    TarnLayerPanel *self = data;
    self->new_role =
        (TarnRasterRole)tarn_param_choice_index(&(TarnParam){.choices = tarn_raster_roles}, role);
    const char *label = _(tarn_raster_roles[self->new_role].label);
    if (self->new_role <= TARN_RASTER_COLOUR)
        on_raster_named(self, label);
    else
        tarn_ask_text(self->widget, _("Name it, as its files will be named"), label,
                      on_raster_named, self);
}

static void add_material(TarnLayerPanel *self)
{
    add_raster(self, tarn_raster_roles[TARN_RASTER_MATERIAL].key);
}

static void apply_stacks(TarnLayerPanel *self, const char *name, bool own)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Apply a preset"));
    g_autoptr(TarnGraph) fragment =
        own ? tarn_project_read(name, &edit.error) : tarn_library_load("stacks", name, &edit.error);
    if (fragment)
        tarn_layers_apply_stacks(edit.graph, fragment);
    if (tarn_edit_finish(&edit))
        tarn_session_select(self->session, NULL);
}

static void apply_saved(void *self, const char *name)
{
    apply_stacks(self, name, false);
}

static void apply_biome(void *self, const char *path)
{
    apply_stacks(self, path, true);
}

static void save_stacks(void *data, const char *name)
{
    TarnSession *session = ((TarnLayerPanel *)data)->session;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < session->selection->len; i++)
        tarn_layers_collect(
            session->layers,
            tarn_row_root(tarn_layers_row(session->layers, session->selection->pdata[i]))->node->id,
            ids);
    /* Shared stacks that they read go with them; other rasters stay behind. */
    for (guint i = 0; i < ids->len; i++) {
        const TarnNode *node = tarn_graph_find(session->graph, ids->pdata[i]);
        for (guint k = 0; k <= node->links->len; k++) {
            const TarnRow *other = tarn_layers_row(
                session->layers,
                k < node->links->len ? tarn_node_link_at(node, k)->from : node->parent);
            if (other && !tarn_node_has_role(tarn_row_root(other)->node, TARN_ROLE_RASTER) &&
                !g_ptr_array_find(ids, other->node->id, NULL))
                g_ptr_array_add(ids, (char *)other->node->id);
        }
    }
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(session->graph, ids);
    tarn_shelve(session, "stacks", name, fragment);
}

static void ask_stacks_name(TarnLayerPanel *self)
{
    tarn_ask_text(self->widget, _("Save the selected rasters as"), "", save_stacks, self);
}

static GtkWidget *list_rasters(void *self)
{
    GtkWidget *menu = tarn_column(0, tarn_label(_("An empty raster"), "section"), NULL);
    for (int role = 0; tarn_raster_roles[role].key; role++)
        if (role > TARN_RASTER_COLOUR ||
            !tarn_graph_raster(((TarnLayerPanel *)self)->session->graph, (TarnRasterRole)role))
            tarn_append(menu, tarn_menu_item(_(tarn_raster_roles[role].label), add_raster, self,
                                             tarn_raster_roles[role].key));
    tarn_append(menu, tarn_label(_("Presets"), "section"));
    g_autoptr(GPtrArray) biomes = tarn_shipped_projects("biomes");
    for (guint i = 0; i < biomes->len; i++) {
        g_autofree char *title = tarn_project_title(biomes->pdata[i]);
        tarn_append(menu, tarn_menu_item(title, apply_biome, self, biomes->pdata[i]));
    }
    g_autoptr(GPtrArray) names = tarn_library_list("stacks");
    for (guint i = 0; i < names->len; i++)
        tarn_append(menu, tarn_menu_item(names->pdata[i], apply_saved, self, names->pdata[i]));
    return menu;
}

static const TarnCommand commands[] = {
    {N_("Add a layer…"), "a|<Shift>a|Insert", COMMAND(add_layer)},
    {N_("Add a reference to another raster…"), "r", COMMAND(add_reference)},
    {N_("Add a folder"), "<Control>g", COMMAND(add_folder)},
    {N_("Add a material…"), "n", COMMAND(add_material)},
    {N_("Collapse or expand all"), "c", COMMAND(layer_panel_toggle_all_collapsed)},
    {N_("Add a mask…"), "m", COMMAND(add_mask), .needs_selection = true},
    {N_("Rename"), "F2", .action = "win.rename", .needs_selection = true},
    {N_("Show or hide"), "b|space", .action = "win.bypass", .needs_selection = true},
    {N_("Solo"), "s", COMMAND(solo), .needs_selection = true},
    {N_("Pin the view"), "p", .action = "win.pin", .needs_selection = true},
    {N_("Lock or unlock"), "l", COMMAND(lock), .needs_selection = true},
    {N_("Duplicate"), "<Control>d", COMMAND(duplicate), .needs_selection = true},
    {N_("Move up"), "<Alt>Up", COMMAND(move_up), .needs_selection = true},
    {N_("Move down"), "<Alt>Down", COMMAND(move_down), .needs_selection = true},
    {N_("Save its raster as a preset…"), NULL, COMMAND(ask_stacks_name), .needs_selection = true},
    {N_("Delete"), "Delete|x|BackSpace", COMMAND(delete_selected), .needs_selection = true},
    {N_("Select the row above"), "Up", COMMAND(select_above), .keys_only = true},
    {N_("Select the row below"), "Down", COMMAND(select_below), .keys_only = true},
    {N_("Select nothing"), "Escape", COMMAND(select_nothing), .keys_only = true},
    {0},
};

const TarnCommand *const tarn_layer_commands = commands;

static GtkWidget *list_row_commands(void *data)
{
    TarnLayerPanel *self = data;
    return tarn_commands_menu(self->keys, commands, self, self->session->selection->len > 0);
}

void layer_panel_add_commands(TarnLayerPanel *self)
{
    tarn_commands_bind(self->keys, commands, self, self->session);
    self->tools =
        tarn_row(0, tarn_command_button("list-add-symbolic", &commands[0], self),
                 tarn_command_button("insert-link-symbolic", &commands[1], self),
                 tarn_command_button("folder-new-symbolic", &commands[2], self),
                 tarn_menu_button(NULL, _("Raster"), _("Add a raster, or a preset of several"),
                                  list_rasters, self),
                 tarn_menu_button("network-workgroup-symbolic", NULL, _("Which rasters read which"),
                                  tarn_overview_new, self->session),
                 tarn_menu_button("view-more-symbolic", NULL, _("More for the selected layer"),
                                  list_row_commands, self),
                 NULL);
}
