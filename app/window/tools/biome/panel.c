/* The brush's settings under the chart, and the bar over the viewport. */
#include "app/window/tools/biome/biome.h"

#include "app/window/inspector/slider.h"
#include "app/window/tools/bar.h"
#include "app/window/widgets.h"
#include "nodes/climate/wiring.h"

#include <math.h>

static const struct {
    const char *label, *hint;
} modes[BIOME_MODES] = {
    {N_("Look"), N_("Point at the terrain to find its climate on the chart.")},
    {N_("Paint biome"), N_("Every place with the climates under the brush changes. Ctrl picks.")},
    {N_("Erase"), N_("Gives the climates under the brush their shipped biomes back.")},
    {N_("Pick"), N_("Click the terrain or the chart to load the brush.")},
};

static const TarnParam trees_param = {"trees", N_("Tree cover"), N_("The tree cover to paint."),
                                      .initial = 0.8, .range = {0, 1}};
static const TarnParam strength_param = {"strength", N_("Strength"),
                                         N_("How much of the brush one stroke lays down."),
                                         .initial = 1, .range = {0, 1}};
static const TarnParam cells_param = {"cells",
                                      N_("Size on chart"),
                                      N_("The brush's width on the chart, in cells."),
                                      TARN_PARAM_INTEGER,
                                      .initial = 10,
                                      .range = {2, 128}};
static const TarnParam size_param = {"size_m",
                                     N_("Size on terrain"),
                                     N_("The brush's width on the terrain."),
                                     .unit = "m",
                                     .initial = 120,
                                     .range = {1, 1e5},
                                     .slider = {10, 2000},
                                     .logarithmic = true};

void biome_tool_show_brush(BiomeTool *self)
{
    BiomeCell cell = self->brush.cell;
    if (self->tool.bar)
        tarn_bar_show(self->tool.bar, self->mode, _(modes[self->mode].hint));
    if (!self->chart)
        return;
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->variants[self->variant]), TRUE);
    gtk_color_chooser_set_rgba(
        GTK_COLOR_CHOOSER(self->colour),
        &(GdkRGBA){cell.colour[0] / 255.0f, cell.colour[1] / 255.0f, cell.colour[2] / 255.0f, 1});
    tarn_slider_set_value(self->trees, round(cell.trees / 2.55) / 100);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->material), cell.material);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->scatter), cell.scatter);
    biome_chart_refresh(self);
    tarn_tool_redraw(&self->tool);
}

static int number_of(void *button)
{
    return GPOINTER_TO_INT(g_object_get_data(button, "number"));
}

static GtkWidget *numbered(GtkWidget *button, int number, GCallback toggled, BiomeTool *self)
{
    g_object_set_data(G_OBJECT(button), "number", GINT_TO_POINTER(number));
    g_signal_connect_swapped(button, "toggled", toggled, self);
    return button;
}

static GtkWidget *new_toggle(const char *label, const char *name, GtkWidget *group, bool active)
{
    return tarn_named(
        tarn_styled(g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", label, "group", group, "active",
                                 active, "focus-on-click", FALSE, NULL),
                    "flat"),
        name);
}

static void on_mode(Tool *tool, guint mode)
{
    ((BiomeTool *)tool)->mode = mode;
    biome_tool_show_brush((BiomeTool *)tool);
}

GtkWidget *biome_tool_bar(Tool *tool, const TarnNode *node)
{
    ToolBar *bar = tarn_bar_new(tool, BIOME_MODES, on_mode);
    for (int mode = 0; mode < BIOME_MODES; mode++)
        tarn_bar_add_button(bar, modes[mode].label, _(modes[mode].hint));
    biome_tool_show_brush((BiomeTool *)tool);
    return bar->widget;
}

static void on_variant(BiomeTool *self, GtkToggleButton *button)
{
    if (gtk_toggle_button_get_active(button))
        self->variant = (BiomeVariant)number_of(button);
    biome_chart_refresh(self);
}

static void on_whole(BiomeTool *self, GtkToggleButton *button)
{
    self->whole_chart = gtk_toggle_button_get_active(button);
    biome_chart_refresh(self);
}

static void on_paints(BiomeTool *self, GtkCheckButton *button)
{
    unsigned bit = (unsigned)number_of(button);
    self->brush.paints =
        (self->brush.paints & ~bit) | (gtk_check_button_get_active(button) ? bit : 0);
}

static void on_colour(BiomeTool *self, GtkColorChooser *chooser)
{
    GdkRGBA colour;
    gtk_color_chooser_get_rgba(chooser, &colour);
    float rgb[] = {colour.red, colour.green, colour.blue};
    for (int c = 0; c < 3; c++)
        self->brush.cell.colour[c] = (uint8_t)lroundf(255 * rgb[c]);
}

static void on_label(uint8_t *label, GParamSpec *property, GtkDropDown *drop_down)
{
    *label = (uint8_t)gtk_drop_down_get_selected(drop_down);
}

static void on_trees(void *data, double value)
{
    BiomeTool *self = data;
    self->brush.cell.trees = (uint8_t)lround(255 * (isnan(value) ? trees_param.initial : value));
    biome_tool_show_brush(self);
}

typedef struct {
    const TarnParam *param;
    double *value;
    GtkWidget *slider;
} Setting;

static void on_setting(void *data, double value)
{
    Setting *setting = data;
    *setting->value = isnan(value) ? setting->param->initial : value;
    tarn_slider_set_value(setting->slider, *setting->value);
}

static GtkWidget *setting_row(BiomeTool *self, const TarnParam *param, double *value)
{
    Setting *setting = g_new(Setting, 1);
    setting->param = param;
    setting->value = value;
    setting->slider = tarn_slider_new(self->tool.session, param, on_setting, setting);
    g_object_set_data_full(G_OBJECT(setting->slider), "setting", setting, g_free);
    on_setting(setting, *value);
    return tarn_row(6, tarn_field_label(_(param->label), _(param->help)),
                    tarn_expanding(setting->slider), NULL);
}

/* Something that a cell holds, with a tick that says whether strokes paint it. */
static GtkWidget *cell_row(BiomeTool *self, const char *label, BiomePaints part, GtkWidget **slot,
                           GtkWidget *control)
{
    GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", label, "active",
                                   (self->brush.paints & part) != 0, "tooltip-text",
                                   _("Whether strokes change this"), NULL);
    g_set_weak_pointer(slot, control);
    return tarn_row(6, numbered(tick, (int)part, G_CALLBACK(on_paints), self),
                    tarn_expanding(control), NULL);
}

static void choose_kind(void *data, const char *label)
{
    BiomeTool *self = data;
    const TarnNode *node = tarn_tool_node(&self->tool);
    g_autoptr(GArray) kinds = tarn_biome_shipped_kinds(node ? tarn_node_choice(node, "table") : 0);
    for (guint i = 0; i < kinds->len; i++)
        if (g_str_equal(g_array_index(kinds, BiomeKind, i).label, label))
            self->brush.cell = g_array_index(kinds, BiomeKind, i).cells[self->variant];
    biome_tool_show_brush(self);
}

static GtkWidget *list_kinds(void *data)
{
    const TarnNode *node = tarn_tool_node(data);
    g_autoptr(GArray) kinds = tarn_biome_shipped_kinds(node ? tarn_node_choice(node, "table") : 0);
    GtkWidget *menu = tarn_column(0, NULL);
    for (guint i = 0; i < kinds->len; i++) {
        const char *label = g_array_index(kinds, BiomeKind, i).label;
        tarn_append(menu, tarn_menu_item(_(label), choose_kind, data, label));
    }
    return menu;
}

enum { ADD_CLIMATE, ADD_MATERIALS, FORGET, ACTIONS };

static const struct {
    const char *label, *help;
} actions[ACTIONS] = {
    {N_("Wire a climate"), N_("Feed it from the project's climate, or from a new one")},
    {N_("Add material outputs"), N_("Export grass, soil, sand, rock and snow as materials")},
    {N_("Forget the painting"), N_("Go back to the shipped table")}};

static void on_action(BiomeTool *self, GtkButton *button)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node)
        return;
    int action = number_of(button);
    TarnEdit edit = tarn_session_edit(self->tool.session, _(actions[action].label));
    if (action == ADD_CLIMATE)
        tarn_biome_edit_wire_climate(edit.graph, node->id, &edit.error);
    else if (action == ADD_MATERIALS)
        tarn_biome_edit_add_materials(edit.graph, node->id, &edit.error);
    else
        tarn_biome_edits_write(tarn_graph_change(edit.graph, node->id), NULL);
    tarn_edit_finish(&edit);
}

static void on_graph_changed(BiomeTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || !self->actions)
        return;
    gtk_widget_set_visible(self->wiring, !tarn_node_link(node, "temperature") ||
                                             !tarn_node_link(node, "humidity"));
    gtk_widget_set_visible(gtk_widget_get_first_child(self->actions),
                           tarn_biome_lacks_materials(self->tool.session->graph, node->id));
    gtk_widget_set_visible(gtk_widget_get_last_child(self->actions), tarn_biome_is_edited(node));
    biome_chart_refresh(self);
    biome_tool_follow(self);
}

static GtkWidget *action_button(BiomeTool *self, int action)
{
    GtkWidget *button = gtk_button_new_with_label(_(actions[action].label));
    g_object_set_data(G_OBJECT(button), "number", GINT_TO_POINTER(action));
    gtk_widget_set_name(button, actions[action].label);
    on(button, "clicked", on_action, self);
    return tarn_named(button, _(actions[action].help));
}

static GtkWidget *chart_heading(BiomeTool *self)
{
    GtkWidget *flat = new_toggle(_("Flat"), _("The table for gentle ground"), NULL, FALSE);
    GtkWidget *steep = new_toggle(_("Steep"), _("The table for steep ground"), flat, FALSE);
    GtkWidget *whole =
        new_toggle(_("All"), _("Show every climate, also those that the terrain lacks"), NULL,
                   self->whole_chart);
    g_set_weak_pointer(&self->variants[BIOME_FLAT],
                       numbered(flat, BIOME_FLAT, G_CALLBACK(on_variant), self));
    g_set_weak_pointer(&self->variants[BIOME_STEEP],
                       numbered(steep, BIOME_STEEP, G_CALLBACK(on_variant), self));
    on(whole, "toggled", on_whole, self);
    return tarn_row(2, flat, steep, tarn_spacer(), whole,
                    tarn_menu_button(NULL, _("Biomes"), _("Load the brush with a shipped biome"),
                                     list_kinds, self),
                    NULL);
}

static GtkWidget *brush_rows(BiomeTool *self)
{
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    GtkWidget *rows = tarn_column(
        3,
        cell_row(self, _("Colour"), BIOME_PAINTS_COLOUR, &self->colour,
                 tarn_named(g_object_new(GTK_TYPE_COLOR_BUTTON, "show-editor", TRUE, NULL),
                            _("The colour to paint"))),
        cell_row(self, _("Tree cover"), BIOME_PAINTS_TREES, &self->trees,
                 tarn_slider_new(self->tool.session, &trees_param, on_trees, self)),
        cell_row(self, _("Material"), BIOME_PAINTS_MATERIAL, &self->material,
                 tarn_drop_down(tarn_biome_materials, _("The surface material to paint"))),
        cell_row(self, _("Scatter set"), BIOME_PAINTS_SCATTER, &self->scatter,
                 tarn_drop_down(tarn_biome_scatter_sets, _("The scatter set to paint"))),
        setting_row(self, &strength_param, &self->brush.strength),
        setting_row(self, &cells_param, &self->size_cells),
        setting_row(self, &size_param, &self->size_m), NULL);
    for (GtkWidget *row = gtk_widget_get_first_child(rows); row;
         row = gtk_widget_get_next_sibling(row))
        gtk_size_group_add_widget(labels, gtk_widget_get_first_child(row));
    on(self->colour, "color-set", on_colour, self);
    on(self->material, "notify::selected", on_label, &self->brush.cell.material);
    on(self->scatter, "notify::selected", on_label, &self->brush.cell.scatter);
    return rows;
}

GtkWidget *biome_tool_panel(Tool *tool, const TarnNode *node)
{
    BiomeTool *self = (BiomeTool *)tool;
    g_set_weak_pointer(&self->readout, tarn_label("", "dim-label caption"));
    g_set_weak_pointer(&self->wiring,
                       tarn_styled(action_button(self, ADD_CLIMATE), "suggested-action"));
    g_set_weak_pointer(&self->actions, tarn_column(3, action_button(self, ADD_MATERIALS),
                                                   action_button(self, FORGET), NULL));
    GtkWidget *panel = tarn_column(4, self->wiring, chart_heading(self), biome_chart_new(self),
                                   self->readout, brush_rows(self), self->actions, NULL);
    tarn_session_listen_while(tool->session, "graph-changed", on_graph_changed, self, panel);
    biome_tool_show_brush(self);
    on_graph_changed(self);
    return panel;
}
