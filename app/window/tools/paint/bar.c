/* The choice of brush, over the viewport. */
#include "app/window/tools/paint/painter.h"

#include "app/window/tools/bar.h"
#include "app/window/widgets.h"

static const struct {
    const char *labels[SURFACE_COUNT]; /* NULL where it is of no use */
    char key;
    const char *hint;
} brushes[TARN_BRUSH_COUNT] = {
    [TARN_BRUSH_RAISE] =
        {{N_("Raise"), N_("Add")},
         'r',
         N_("Drag to raise. Ctrl lowers, Shift smooths, [ and ] change the size.")},
    [TARN_BRUSH_LOWER] =
        {{N_("Lower"), N_("Subtract")},
         'k',
         N_("Drag to lower. Ctrl raises, Shift smooths, [ and ] change the size.")},
    [TARN_BRUSH_SMOOTH] = {{N_("Smooth"), N_("Smooth"), N_("Smooth")},
                           'o',
                           N_("Drag to smooth. A larger brush melts larger features.")},
    [TARN_BRUSH_FLATTEN] = {{N_("Flatten"), N_("Flatten")},
                            'g',
                            N_("Drag to spread the level at which you press.")},
    [TARN_BRUSH_SET] = {{N_("Set height"), N_("Paint"), N_("Paint")},
                        'h',
                        N_("Drag to paint the brush's value. Ctrl+click picks it from the layer.")},
    [TARN_BRUSH_RAMP] = {{N_("Ramp"), N_("Ramp"), N_("Ramp")},
                         'y',
                         N_("Drag from one end of the ramp to the other.")},
    [TARN_BRUSH_NOISE] = {{N_("Noise"), N_("Noise"), N_("Speckle")}, 'n', N_("Drag to roughen.")},
    [TARN_BRUSH_ERASE] = {{N_("Erase"), N_("Erase"), N_("Erase")},
                          'x',
                          N_("Drag to bring back what lies beneath.")},
};

enum { NAVIGATE = TARN_BRUSH_COUNT, ALL_LAYERS }; /* the buttons after the brushes */

const char *painter_brush_label(Surface surface, TarnBrushKind kind)
{
    return _(brushes[kind].labels[surface]);
}

static void choose(Painter *self, TarnBrushKind kind)
{
    self->kinds[painter_surface(self)] = kind;
    self->navigating = false;
    tarn_tool_take_pointer(&self->tool);
    painter_changed(self);
}

static void toggle_navigating(Painter *self)
{
    self->navigating = !self->navigating;
    painter_changed(self);
}

bool painter_choose_by_key(Painter *self, guint key)
{
    if (key == GDK_KEY_v) {
        toggle_navigating(self);
        return true;
    }
    for (TarnBrushKind kind = 0; kind < TARN_BRUSH_COUNT; kind++)
        if (key == (guint)brushes[kind].key && brushes[kind].labels[painter_surface(self)]) {
            choose(self, kind);
            return true;
        }
    return false;
}

/* The node whose result the layer goes into. */
static const char *top_of_stack(const TarnSession *session)
{
    return tarn_row_root(tarn_layers_row(session->layers, tarn_session_active(session)->id))
        ->node->id;
}

static void toggle_above(Painter *self)
{
    TarnSession *session = self->tool.session;
    const char *top = top_of_stack(session);
    tarn_session_pin(session, session->pin.node == top ? NULL : top, false);
}

static void on_clicked(Tool *tool, guint number)
{
    Painter *self = (Painter *)tool;
    if (number == ALL_LAYERS)
        toggle_above(self);
    else if (number == NAVIGATE)
        toggle_navigating(self);
    else
        choose(self, number);
}

void painter_refresh_bar(Painter *self)
{
    const ToolBar *bar = self->tool.bar;
    if (!bar)
        return;
    const TarnSession *session = self->tool.session;
    GtkWidget **buttons = (GtkWidget **)bar->buttons->pdata;
    Surface surface = painter_surface(self);
    for (TarnBrushKind kind = 0; kind < TARN_BRUSH_COUNT; kind++) {
        const char *label = brushes[kind].labels[surface];
        gtk_widget_set_visible(buttons[kind], label != NULL);
        gtk_button_set_label(GTK_BUTTON(buttons[kind]), label ? _(label) : "");
    }
    gtk_box_reorder_child_after(GTK_BOX(bar->row), buttons[TARN_BRUSH_SET],
                                surface == SURFACE_HEIGHT ? buttons[TARN_BRUSH_FLATTEN] : NULL);
    tarn_bar_mark(buttons[NAVIGATE], self->navigating);
    tarn_bar_mark(buttons[ALL_LAYERS], session->pin.node == top_of_stack(session));
    gtk_widget_set_visible(buttons[ALL_LAYERS],
                           top_of_stack(session) != tarn_session_active(session)->id);
    if (self->navigating)
        tarn_bar_show(bar, NAVIGATE, _("Drag to move the view. V takes the brush again."));
    else
        tarn_bar_show(bar, self->kinds[surface], _(brushes[self->kinds[surface]].hint));
}

GtkWidget *painter_bar_new(Tool *tool, const TarnNode *node)
{
    ToolBar *bar = tarn_bar_new(tool, TARN_BRUSH_COUNT, on_clicked);
    for (TarnBrushKind kind = 0; kind < TARN_BRUSH_COUNT; kind++) {
        g_autofree char *help =
            g_strdup_printf("%s (%c)", _(brushes[kind].hint), g_ascii_toupper(brushes[kind].key));
        tarn_bar_add_button(bar, brushes[kind].labels[SURFACE_HEIGHT], help);
    }
    tarn_bar_add_separator(bar);
    tarn_bar_add_button(bar, N_("View"),
                        _("Put the brush down, so that a drag moves the view (V, or hold Alt)"));
    tarn_bar_add_button(bar, N_("All layers"), _("Paint while seeing the layers above"));
    painter_refresh_bar((Painter *)tool);
    return bar->widget;
}
