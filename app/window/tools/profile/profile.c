/* The height profile of any node's paths: in the inspector, and on request over the viewport. It
 * shows the way that the pointer last touched, or else the longest. */
#include "app/window/tools/tool.h"

#include "app/window/tools/profile/chart.h"
#include "app/window/widgets.h"

enum { PLATE_HEIGHT = 190 };

typedef struct {
    Tool tool;
    const char *node;
    TarnHeightProfile *profile; /* or NULL, to be made again */
    GArray *way;
    bool touched;
    double touched_m[2];
    double cursor_m; /* along the way, or NaN */
    bool large;
    GtkWidget *chart, *figures;
} Profiler;

static const char *paths_port(const TarnNode *node)
{
    for (int i = 0; node && node->type && i < node->type->output_count; i++)
        if (node->type->outputs[i].type == TARN_DATA_PATHS)
            return node->type->outputs[i].key;
    return NULL;
}

static bool serves(const TarnNode *node)
{
    return paths_port(node) != NULL;
}

static const TarnShapes *paths_of(const Profiler *self)
{
    const char *port = paths_port(tarn_tool_node(&self->tool));
    return port ? tarn_tool_shapes(&self->tool, port) : NULL;
}

static const TarnHeightProfile *profile_of(Profiler *self)
{
    const TarnShapes *paths = self->profile ? NULL : paths_of(self);
    if (!paths || !paths->features->len)
        return self->profile;
    TarnNearest nearest;
    if (!self->touched ||
        !tarn_paths_nearest(paths, self->touched_m[0], self->touched_m[1], 500, &nearest))
        nearest.feature = tarn_paths_main_feature(paths);
    TarnGround ground;
    self->way = tarn_paths_way(paths, nearest.feature);
    self->profile =
        tarn_height_profile_new(paths, self->way, tarn_tool_ground(&self->tool, &ground));
    return self->profile;
}

static const TarnProfileStep *step_under_cursor(const Profiler *self)
{
    guint i = 0;
    while (i + 1 < self->profile->steps->len &&
           step_at(self->profile, i)->distance_m < self->cursor_m)
        i++;
    return isnan(self->cursor_m) ? NULL : step_at(self->profile, i);
}

static void draw_chart(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    Profiler *self = data;
    const TarnHeightProfile *profile = profile_of(self);
    profile_draw_chart(cr, profile, profile ? step_under_cursor(self) : NULL, width, height);
}

static void draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    Profiler *self = (Profiler *)tool;
    const TarnProfileStep *step = profile_of(self) ? step_under_cursor(self) : NULL;
    double pixel[2];
    if (step && (step->footing == TARN_ON_GROUND ? pane_from_ground
                                                 : pane_from_space)(pane, step->at, pixel)) {
        cairo_arc(cr, pixel[0], pixel[1], 4, 0, 2 * G_PI);
        tarn_stroke_clearly(cr, TARN_ACCENT);
    }
    if (!self->large || pane->flat != (tool->viewport->show == SHOW_MAP))
        return;
    /* Between the viewport's histogram, if that is there, and its scale. */
    const TarnPicture *paint = tool->session->scene->paint;
    int left = pane->flat || (paint && paint->values) ? 210 : 10;
    cairo_translate(cr, left, gtk_widget_get_height(pane->area) - PLATE_HEIGHT - 10);
    draw_chart(NULL, cr, MAX(gtk_widget_get_width(pane->area) - left - 160, 200), PLATE_HEIGHT,
               self);
}

static char *describe(const TarnHeightProfile *profile)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Steepest grade %.1f%%\nCut %.0f m³, fill %.0f m³"),
                    100 * profile->steepest, profile->cut_m3, profile->fill_m3);
    for (TarnFooting footing = TARN_ON_BRIDGE; footing <= TARN_IN_TUNNEL; footing++) {
        g_autofree char *length = tarn_format_length(profile->footing_m[footing]);
        if (profile->footing_m[footing] > 0)
            g_string_append_printf(
                text, footing == TARN_ON_BRIDGE ? _("\n%s on bridges") : _("\n%s in tunnels"),
                length);
    }
    return g_string_free(text, FALSE);
}

static void drop_profile(Profiler *self)
{
    g_clear_pointer(&self->profile, tarn_height_profile_free);
    g_clear_pointer(&self->way, g_array_unref);
}

static void renew(Profiler *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    drop_profile(self);
    if (!node || node->id != self->node) {
        self->touched = false;
        self->cursor_m = NAN;
    }
    self->node = node ? node->id : NULL;
    if (!self->chart || !self->figures)
        return;
    g_autofree char *text = profile_of(self) ? describe(self->profile) : g_strdup("\n\n");
    gtk_label_set_text(GTK_LABEL(self->figures), text);
    gtk_widget_queue_draw(self->chart);
    if (self->large)
        tarn_tool_redraw(&self->tool);
}

static void move_cursor(Profiler *self, double distance_m)
{
    if (isnan(distance_m) && isnan(self->cursor_m))
        return;
    self->cursor_m = distance_m;
    if (self->chart)
        gtk_widget_queue_draw(self->chart);
    tarn_tool_redraw(&self->tool);
}

static double distance_along_m(const TarnHeightProfile *profile, const double at[2])
{
    const TarnProfileStep *best = step_at(profile, 0);
    for (const TarnProfileStep *step = best; step < step_at(profile, profile->steps->len); step++)
        if (hypot(step->at[0] - at[0], step->at[1] - at[1]) <
            hypot(best->at[0] - at[0], best->at[1] - at[1]))
            best = step;
    return best->distance_m;
}

static void hover(Tool *tool, const ToolPointer *pointer)
{
    Profiler *self = (Profiler *)tool;
    const TarnShapes *paths = paths_of(self);
    TarnNearest nearest;
    if (!paths || !pointer->on_ground || !profile_of(self) ||
        !tarn_paths_nearest(paths, pointer->ground[0], pointer->ground[1],
                            8 / pane_pixels_per_m(pointer->pane), &nearest)) {
        move_cursor(self, NAN);
        return;
    }
    bool shown = false;
    for (guint i = 0; i < self->way->len; i++)
        shown |= g_array_index(self->way, guint, i) == nearest.feature;
    if (!shown) {
        self->touched = true;
        memcpy(self->touched_m, nearest.station.at, sizeof self->touched_m);
        renew(self);
    }
    move_cursor(self, profile_of(self) ? distance_along_m(self->profile, nearest.station.at) : NAN);
}

static void on_chart_motion(Profiler *self, double x)
{
    double share = profile_share_at(x, gtk_widget_get_width(self->chart));
    move_cursor(self, profile_of(self) ? share * self->profile->length_m : NAN);
}

static void on_chart_left(Profiler *self)
{
    move_cursor(self, NAN);
}

static void on_large(Profiler *self, GtkToggleButton *button)
{
    self->large = gtk_toggle_button_get_active(button);
    tarn_tool_redraw(&self->tool);
}

static GtkWidget *make_panel(Tool *tool, const TarnNode *node)
{
    Profiler *self = (Profiler *)tool;
    GtkWidget *large = tarn_icon_toggle("view-fullscreen-symbolic", _("Show it over the viewport"));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(large), self->large);
    on(large, "toggled", on_large, self);
    g_set_weak_pointer(&self->chart, tarn_drawing(100, 170, draw_chart, self));
    g_set_weak_pointer(&self->figures, tarn_paragraph("", "dim-label caption"));
    gtk_widget_set_name(self->figures, "profile-figures");
    GtkEventController *motion =
        tarn_add_controller(self->chart, gtk_event_controller_motion_new());
    on(motion, "motion", on_chart_motion, self);
    on(motion, "leave", on_chart_left, self);
    renew(self);
    GtkWidget *content =
        tarn_column(4, self->chart, tarn_row(0, tarn_expanding(self->figures), large, NULL), NULL);
    bool foremost = g_str_equal(paths_port(node), "paths"); /* unlike a town's streets */
    return g_object_new(GTK_TYPE_EXPANDER, "label", _("Height profile"), "expanded", foremost,
                        "child", content, NULL);
}

static void init(Tool *tool)
{
    static const char *const signals[] = {"scene-changed", "results-changed", "selection-changed"};
    ((Profiler *)tool)->cursor_m = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        tarn_session_listen(tool->session, signals[i], renew, tool);
}

static void clear(Tool *tool)
{
    Profiler *self = (Profiler *)tool;
    drop_profile(self);
    g_clear_weak_pointer(&self->chart);
    g_clear_weak_pointer(&self->figures);
}

const TarnNodeTool tarn_profile_tool = {
    serves, sizeof(Profiler), init, clear, .panel = make_panel, .hover = hover, .draw = draw};
