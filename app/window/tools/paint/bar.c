/* The choice of brush, over the viewport. */
#include "app/window/tools/paint/painter.h"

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

typedef struct {
    GtkWidget *buttons[TARN_BRUSH_COUNT], *navigate, *above, *hint;
} Bar;

const char *painter_brush_label(Surface surface, TarnBrushKind kind)
{
    return _(brushes[kind].labels[surface]);
}

static void choose(Painter *self, TarnBrushKind kind)
{
    self->kinds[painter_surface(self)] = kind;
    self->navigating = false;
    if (self->tool.viewport->tool >= TOOL_SUN)
        viewport_choose_tool(self->tool.viewport, TOOL_ORBIT);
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

static void on_brush_clicked(Painter *self, GtkWidget *button)
{
    choose(self, GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "kind")));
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

static void show_choice(GtkWidget *button, bool chosen)
{
    tarn_set_class(button, "suggested-action", chosen);
    tarn_set_class(button, "flat", !chosen);
}

void painter_refresh_bar(Painter *self)
{
    const Bar *bar = self->bar ? g_object_get_data(G_OBJECT(self->bar), "bar") : NULL;
    if (!bar)
        return;
    const TarnSession *session = self->tool.session;
    Surface surface = painter_surface(self);
    for (TarnBrushKind kind = 0; kind < TARN_BRUSH_COUNT; kind++) {
        const char *label = brushes[kind].labels[surface];
        gtk_widget_set_visible(bar->buttons[kind], label != NULL);
        gtk_button_set_label(GTK_BUTTON(bar->buttons[kind]), label ? _(label) : "");
        show_choice(bar->buttons[kind], kind == self->kinds[surface] && !self->navigating);
    }
    gtk_box_reorder_child_after(
        GTK_BOX(gtk_widget_get_parent(bar->navigate)), bar->buttons[TARN_BRUSH_SET],
        surface == SURFACE_HEIGHT ? bar->buttons[TARN_BRUSH_FLATTEN] : NULL);
    show_choice(bar->navigate, self->navigating);
    show_choice(bar->above, session->pin.node == top_of_stack(session));
    gtk_widget_set_visible(bar->above, top_of_stack(session) != tarn_session_active(session)->id);
    gtk_label_set_text(GTK_LABEL(bar->hint),
                       self->navigating ? _("Drag to move the view. V takes the brush again.")
                                        : _(brushes[self->kinds[surface]].hint));
}

static GtkWidget *add_button(GtkWidget *row, const char *name, const char *tip)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", _(name), "name", name,
                                     "tooltip-text", tip, "focus-on-click", FALSE, NULL);
    tarn_append(row, button);
    return button;
}

GtkWidget *painter_bar_new(Tool *tool, const TarnNode *node)
{
    Painter *self = (Painter *)tool;
    Bar *bar = g_new(Bar, 1);
    GtkWidget *row = tarn_row(2, NULL);
    for (TarnBrushKind kind = 0; kind < TARN_BRUSH_COUNT; kind++) {
        g_autofree char *tip =
            g_strdup_printf("%s (%c)", _(brushes[kind].hint), g_ascii_toupper(brushes[kind].key));
        bar->buttons[kind] = add_button(row, brushes[kind].labels[SURFACE_HEIGHT], tip);
        g_object_set_data(G_OBJECT(bar->buttons[kind]), "kind", GUINT_TO_POINTER(kind));
        on(bar->buttons[kind], "clicked", on_brush_clicked, self);
    }
    tarn_append(row, gtk_separator_new(GTK_ORIENTATION_VERTICAL));
    bar->navigate = add_button(
        row, N_("View"), _("Put the brush down, so that a drag moves the view (V, or hold Alt)"));
    on(bar->navigate, "clicked", toggle_navigating, self);
    bar->above = add_button(row, N_("All layers"), _("Paint while seeing the layers above"));
    on(bar->above, "clicked", toggle_above, self);
    bar->hint = tarn_label("", "hint");
    GtkWidget *box = tarn_column(0, row, bar->hint, NULL);
    g_object_set_data_full(G_OBJECT(box), "bar", bar, g_free);
    g_set_weak_pointer(&self->bar, box);
    tarn_pane_pen(&tool->viewport->solid);
    tarn_pane_pen(&tool->viewport->map);
    painter_refresh_bar(self);
    return box;
}
