/* The settlement's panel: what is picked, and why it is there. */
#include "app/window/tools/settlement/settlement.h"

#include "app/window/widgets.h"
#include "nodes/settlements/network.h"

static const TownCatalogue *catalogue_of(const TownTool *self)
{
    const TarnResource *resource = g_hash_table_lookup(self->tool.session->resources, self->node);
    return resource ? resource->data : NULL;
}

static void choose_kind(void *data, const char *name)
{
    TownTool *self = data;
    const TownCatalogue *catalogue = catalogue_of(self);
    const TarnShapes *streets = tarn_tool_shapes(&self->tool, "streets");
    int kind = catalogue ? tarn_town_catalogue_find(catalogue, name) : -1;
    if (kind < 0 || !streets)
        return;
    TownBuilding building;
    bool standing = town_tool_building(self, &building);
    if (!standing)
        building = (TownBuilding){
            .footprint = {self->picked_at, {1, 0}, 0, catalogue->kinds[kind].depth_m}};
    tarn_town_swap_kind(&building, &catalogue->kinds[kind]);
    if (!standing)
        tarn_town_face_street(streets, &building.footprint);
    town_tool_place(self, standing ? _("Swap a building") : _("Place a building"), &building);
}

static GtkWidget *list_kinds(void *data)
{
    const TownCatalogue *catalogue = catalogue_of(data);
    GtkWidget *menu = tarn_column(0, NULL);
    for (int i = 0; catalogue && i < catalogue->kind_count; i++)
        tarn_append(menu, tarn_menu_item(catalogue->kinds[i].name, choose_kind, data,
                                         catalogue->kinds[i].name));
    return menu;
}

static void turn_clockwise(TownTool *self)
{
    town_tool_turn(self, 90);
}

static GtkWidget *new_button(const char *label, const char *name, void (*clicked)(TownTool *),
                             TownTool *self)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    on(button, "clicked", clicked, self);
    return tarn_named(button, name);
}

static void add_building(TownTool *self, const TownBuilding *building, bool pinned)
{
    g_autofree char *size =
        g_strdup_printf(_("%.1f × %.1f m, %.1f m high"), building->footprint.width_m,
                        building->footprint.depth_m, building->height_m);
    tarn_append(self->panel, tarn_row(8, tarn_label(building->kind, "heading"),
                                      tarn_label(size, "dim-label caption"), NULL));
    tarn_append(
        self->panel,
        tarn_row(
            0, tarn_menu_button(NULL, _("Swap"), _("Swap it for another kind"), list_kinds, self),
            new_button(C_("verb", "Turn"), _("Turn it by a quarter"), turn_clockwise, self),
            pinned ? new_button(_("Release"), _("Forget its edit (K)"), town_tool_toggle_pin, self)
                   : new_button(_("Pin"), _("Keep it through later changes (K)"),
                                town_tool_toggle_pin, self),
            new_button(_("Delete"), _("Delete it (Delete)"), town_tool_delete, self), NULL));
}

static void add_lot(TownTool *self, const char *use, bool deleted)
{
    static const TarnChoice uses[] = {{"square", NC_("land use", "Square")},
                                      {"green", NC_("land use", "Green")},
                                      {"field", NC_("land use", "Field")},
                                      {0}};
    int index = use ? tarn_param_choice_index(&(TarnParam){.choices = uses}, use) : -1;
    tarn_append(self->panel,
                tarn_label(index >= 0 ? g_dpgettext2(GETTEXT_PACKAGE, "land use", uses[index].label)
                           : g_strcmp0(self->picked, "") ? _("Empty lot")
                                                         : _("Open ground"),
                           "heading"));
    tarn_append(
        self->panel,
        tarn_row(
            0,
            tarn_menu_button(NULL, _("Build here"), _("Place a building here"), list_kinds, self),
            deleted ? new_button(_("Restore"), _("Forget its edit (K)"), town_tool_toggle_pin, self)
                    : NULL,
            NULL));
}

static void share_to(void *data, const char *path)
{
    TownTool *self = data;
    if (!tarn_tool_node(&self->tool))
        return;
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Share the catalogue"));
    tarn_town_edit_share_catalogue(edit.graph, self->node, path, &edit.error);
    tarn_edit_finish(&edit);
}

static void share(TownTool *self)
{
    tarn_ask_file(self->tool.session->window, _("Share the catalogue"),
                  GTK_FILE_CHOOSER_ACTION_SAVE, "*.json", "catalogue.json", share_to, self);
}

static void unshare_catalogue(TownTool *self)
{
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Copy the catalogue"));
    tarn_town_edit_own_catalogue(edit.graph, self->node, &edit.error);
    tarn_edit_finish(&edit);
}

static void forget_edits(TownTool *self)
{
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Forget the building edits"));
    tarn_edit_set_param(edit.graph, self->node, "edits", NULL, &edit.error);
    tarn_edit_finish(&edit);
}

static void add_overview(TownTool *self, bool shared, gulong edits)
{
    tarn_append(self->panel,
                tarn_paragraph(_("Click a building or an empty lot to see which rules decided it."),
                               "dim-label caption"));
    tarn_append(
        self->panel,
        shared ? new_button(_("Copy the shared catalogue to edit it"),
                            _("Its rows replace this node's own, and the file is let go"),
                            unshare_catalogue, self)
               : new_button(_("Share the catalogue…"),
                            _("Save it and the rules to a file that other settlements can use"),
                            share, self));
    g_autofree char *forget =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Forget %lu building edit",
                                    "Forget %lu building edits", edits),
                        edits);
    if (edits)
        tarn_append(self->panel,
                    new_button(forget, _("Every building goes back to how it was packed"),
                               forget_edits, self));
}

void town_tool_refresh(TownTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!self->panel || !node || node->id != self->node)
        return;
    TownBuilding building = {0};
    bool standing = town_tool_building(self, &building);
    bool edited = self->picked && tarn_town_is_pinned(node, self->picked);
    bool shared = *tarn_node_text(node, "catalogue_file");
    const TarnFeature *plot =
        tarn_town_find_feature(tarn_tool_shapes(&self->tool, "plots"), self->picked);
    const char *use = plot ? tarn_object_text(plot->attributes, "use") : NULL;
    const char *why = plot ? tarn_object_text(plot->attributes, "why") : NULL;
    if (edited)
        why = standing ? _("It was pinned by hand, and stays whatever the rules say.")
                       : _("Its building was deleted by hand.");
    else if (self->picked && !*self->picked)
        why = _("No lot was laid out here: lots lie beside the streets.");
    else if (!standing && (g_strcmp0(use, "garden") == 0 || g_strcmp0(use, "yard") == 0))
        why = _("Its building gave way to one that was placed by hand.");

    size_t edits = tarn_value_length(tarn_node_value(node, "edits"));
    double facts[] = {standing, edited, shared, (double)edits, round(100 * building.height_m)};
    TarnKey key = tarn_key_add((TarnKey){(uintptr_t)self->picked, (uintptr_t)building.kind}, facts,
                               sizeof facts);
    key = tarn_key_add_text(tarn_key_add_text(key, why), use);
    if (tarn_key_equal(&key, &self->shown))
        return;
    self->shown = key;
    tarn_box_clear(self->panel);
    if (standing)
        add_building(self, &building, edited);
    else if (plot || why)
        add_lot(self, use, edited);
    else
        add_overview(self, shared, edits);
    if (why)
        tarn_append(self->panel, tarn_paragraph(why, "caption"));
}

GtkWidget *town_tool_panel(Tool *tool, const TarnNode *node)
{
    TownTool *self = (TownTool *)tool;
    GtkWidget *panel = tarn_styled(tarn_column(4, NULL), "table-row");
    g_set_weak_pointer(&self->panel, panel);
    self->shown = (TarnKey){0};
    town_tool_follow(self);
    tarn_session_listen_while(tool->session, "scene-changed", town_tool_refresh, self, panel);
    tarn_session_listen_while(tool->session, "graph-changed", town_tool_refresh, self, panel);
    town_tool_refresh(self);
    return panel;
}
