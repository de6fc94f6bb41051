/* The settlement's modes, over the viewport. */
#include "app/window/tools/settlement/settlement.h"

#include "app/window/tools/bar.h"
#include "app/window/widgets.h"
#include "nodes/settlements/network.h"

static const struct {
    const char *label, *hint;
} modes[MODES] = {
    {N_("Buildings"),
     N_("Click a building or a lot. Then drag it (Shift: freely); R turns, K pins.")},
    {N_("Draw street"), N_("Click along its course. Enter or a double click ends it.")},
    {N_("Move"), N_("Drag a street, a junction, or a point of a drawing.")},
    {N_("Erase"), N_("Click a street, or a point of a drawing.")},
    {N_("District"), N_("Click its corners. Enter or a double click ends it.")},
    {N_("Keep out"), N_("Click its corners. Enter or a double click ends it.")},
};

static void show_mode(TownTool *self)
{
    tarn_bar_show(self->tool.bar, self->mode, _(modes[self->mode].hint));
    gtk_widget_set_visible(self->classes, self->mode == MODE_DRAW);
    gtk_widget_set_visible(self->patterns, self->mode == MODE_DISTRICT);
}

static void on_mode(Tool *tool, guint mode)
{
    TownTool *self = (TownTool *)tool;
    self->mode = mode;
    g_array_set_size(self->sketch, 0);
    show_mode(self);
    town_tool_pick(self, NULL);
}

static void on_choice(guint *choice, GParamSpec *property, GtkDropDown *drop_down)
{
    *choice = gtk_drop_down_get_selected(drop_down);
}

static GtkWidget *new_chooser(const TarnChoice *choices, const char *name, guint *choice)
{
    GtkWidget *drop_down = tarn_drop_down(choices, name);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(drop_down), *choice);
    on(drop_down, "notify::selected", on_choice, choice);
    return drop_down;
}

GtkWidget *town_tool_bar(Tool *tool, const TarnNode *node)
{
    TownTool *self = (TownTool *)tool;
    ToolBar *bar = tarn_bar_new(tool, MODES, on_mode);
    for (int mode = 0; mode < MODES; mode++)
        tarn_bar_add_button(bar, modes[mode].label, _(modes[mode].hint));
    tarn_append(bar->row, self->classes = new_chooser(tarn_town_ranks, _("Class"), &self->class));
    tarn_append(bar->row,
                self->patterns = new_chooser(tarn_town_patterns, _("Pattern"), &self->pattern));
    show_mode(self);
    return bar->widget;
}
