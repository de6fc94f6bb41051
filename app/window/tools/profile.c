/* The height profile of any node's paths: in the inspector, and on request over the viewport. It
 * shows the way that the pointer last touched, or else the longest. */
#include "app/window/tools/tool.h"

#include "app/window/widgets.h"
#include "core/network/height_profile.h"

enum { CUT = 0xe8825a, FILL = 0x6fc28b, EARTH = 0x8b8577, TUNNEL = 0xb9a2e8 };
enum { LEFT = 50, RIGHT = 6, TOP = 22, BAND = 28, BOTTOM = 16, PLATE_HEIGHT = 190 };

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

static const TarnProfileStep *step_at(const TarnHeightProfile *profile, guint index)
{
    return &g_array_index(profile->steps, TarnProfileStep, index);
}

static const TarnProfileStep *step_under_cursor(const Profiler *self)
{
    guint i = 0;
    while (i + 1 < self->profile->steps->len &&
           step_at(self->profile, i)->distance_m < self->cursor_m)
        i++;
    return isnan(self->cursor_m) ? NULL : step_at(self->profile, i);
}

/* From a profile to pixels. */
typedef struct {
    const TarnHeightProfile *profile;
    double width, floor; /* of the part that shows heights */
} Chart;

static double x_of(const Chart *chart, const TarnProfileStep *step)
{
    return LEFT + chart->width * step->distance_m / MAX(chart->profile->length_m, 1e-9);
}

static double y_of(const Chart *chart, double z_m)
{
    double span_m = MAX(chart->profile->high_m - chart->profile->low_m, 5);
    return chart->floor - 4 - (chart->floor - TOP - 6) * (z_m - chart->profile->low_m) / span_m;
}

/* The area between the ground and the path, where that is above it (1) or below it (-1). */
static void fill_works(const Chart *chart, cairo_t *cr, int side, uint32_t colour)
{
    guint count = chart->profile->steps->len;
    for (guint i = 0; i < 2 * count; i++) {
        const TarnProfileStep *step = step_at(chart->profile, i < count ? i : 2 * count - 1 - i);
        bool works = i >= count && step->footing == TARN_ON_GROUND &&
                     (step->at[2] - step->ground_m) * side > 0;
        cairo_line_to(cr, x_of(chart, step), y_of(chart, works ? step->at[2] : step->ground_m));
    }
    tarn_set_colour(cr, colour, 0.95);
    cairo_fill(cr);
}

static void draw_heights(const Chart *chart, cairo_t *cr)
{
    static const uint32_t colours[] = {TARN_ACCENT, 0xffffff, TUNNEL};
    const TarnHeightProfile *profile = chart->profile;
    cairo_move_to(cr, LEFT, chart->floor);
    for (guint i = 0; i < profile->steps->len; i++)
        cairo_line_to(cr, x_of(chart, step_at(profile, i)),
                      y_of(chart, step_at(profile, i)->ground_m));
    cairo_line_to(cr, LEFT + chart->width, chart->floor);
    tarn_set_colour(cr, EARTH, 0.45);
    cairo_fill(cr);
    fill_works(chart, cr, -1, CUT);
    fill_works(chart, cr, 1, FILL);
    cairo_set_line_width(cr, 1.3);
    for (TarnFooting footing = TARN_ON_GROUND; footing <= TARN_IN_TUNNEL; footing++) {
        for (guint i = 0; i < profile->steps->len; i++) {
            const TarnProfileStep *step = step_at(profile, i);
            if (step->footing == footing)
                cairo_line_to(cr, x_of(chart, step), y_of(chart, step->at[2]));
            else
                cairo_new_sub_path(cr);
        }
        tarn_set_colour(cr, colours[footing], 1);
        cairo_stroke(cr);
    }
}

static double grade_at(const TarnProfileStep *step)
{
    return step->grade;
}

static double fill_at(const TarnProfileStep *step)
{
    return step->footing == TARN_ON_GROUND ? MAX(step->at[2] - step->ground_m, 0) : 0;
}

static double cut_at(const TarnProfileStep *step)
{
    return step->footing == TARN_ON_GROUND ? MIN(step->at[2] - step->ground_m, 0) : 0;
}

/* One of the bands under the heights, with a scale of its own from -most to most. */
static void draw_band(const Chart *chart, cairo_t *cr, int band,
                      double (*measure)(const TarnProfileStep *), double most, uint32_t colour)
{
    double middle = chart->floor + (band + 0.5) * BAND + 2;
    cairo_move_to(cr, LEFT, middle);
    for (guint i = 0; i < chart->profile->steps->len; i++)
        cairo_line_to(cr, x_of(chart, step_at(chart->profile, i)),
                      middle - (BAND / 2.0 - 1) * measure(step_at(chart->profile, i)) / most);
    cairo_line_to(cr, LEFT + chart->width, middle);
    tarn_set_colour(cr, colour, 0.85);
    cairo_fill(cr);
}

static void draw_bands(const Chart *chart, cairo_t *cr)
{
    double works_m =
        ceil(MAX(MAX(chart->profile->deepest_cut_m, chart->profile->highest_fill_m), 1));
    double percent = ceil(MAX(100 * chart->profile->steepest - 0.01, 1));
    g_autofree char *works = g_strdup_printf(_("±%.0f m"), works_m);
    g_autofree char *grade = g_strdup_printf(_("±%.0f%%"), percent);
    draw_band(chart, cr, 0, cut_at, works_m, CUT);
    draw_band(chart, cr, 0, fill_at, works_m, FILL);
    draw_band(chart, cr, 1, grade_at, percent / 100, TARN_AMBER);
    for (int band = 0; band < 2; band++) {
        double middle = chart->floor + (band + 0.5) * BAND + 2;
        tarn_set_colour(cr, TARN_INK, 0.7);
        cairo_rectangle(cr, LEFT, middle - 0.15, chart->width, 0.3);
        cairo_fill(cr);
        tarn_draw_text(cr, band ? grade : works, LEFT - 5, middle, 10.5, 1, 0);
        cairo_new_path(cr);
    }
}

static void draw_labels(const Chart *chart, cairo_t *cr)
{
    const TarnHeightProfile *profile = chart->profile;
    tarn_set_colour(cr, TARN_INK, 0.7);
    for (int end = 0; end < 2; end++) {
        double z_m =
            end ? profile->low_m + MAX(profile->high_m - profile->low_m, 5) : profile->low_m;
        g_autofree char *height = g_strdup_printf(_("%.0f m"), z_m);
        g_autofree char *length = end ? tarn_format_length(profile->length_m) : g_strdup("0");
        tarn_draw_text(cr, height, LEFT - 5, y_of(chart, z_m) + (end ? 3 : -2), 10.5, 1, 0);
        tarn_draw_text(cr, length, LEFT + end * chart->width, chart->floor + 2 * BAND + 10, 10.5,
                       end, 0);
    }
}

static void draw_legend(cairo_t *cr)
{
    static const char *const names[] = {N_("cut"), N_("fill"), N_("grade"), N_("bridge"),
                                        N_("tunnel")};
    static const uint32_t colours[] = {CUT, FILL, TARN_AMBER, 0xffffff, TUNNEL};
    double x = LEFT;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        tarn_set_colour(cr, colours[i], 1);
        x += tarn_draw_text(cr, _(names[i]), x, 10, 11, 0, 0) + 10;
    }
}

static void draw_cursor(const Chart *chart, cairo_t *cr, const TarnProfileStep *step)
{
    double fill_m = step->at[2] - step->ground_m;
    const char *works = step->footing != TARN_ON_GROUND ? _(tarn_footings[step->footing].label)
                        : fill_m < 0                    ? _("Cut")
                                                        : _("Fill");
    g_autofree char *text = g_strdup_printf(_("%.1f m high · %+.1f%% · %s %.1f m"), step->at[2],
                                            100 * step->grade, works, fabs(fill_m));
    tarn_set_colour(cr, TARN_INK, 0.95);
    tarn_draw_text(cr, text, LEFT, 10, 11, 0, chart->width);
    cairo_new_path(cr);
    cairo_rectangle(cr, x_of(chart, step) - 0.5, TOP, 1, chart->floor + 2 * BAND - TOP);
    cairo_fill(cr);
}

static void draw_chart(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    Profiler *self = data;
    Chart chart = {profile_of(self), width - LEFT - RIGHT, height - 2 * BAND - BOTTOM};
    tarn_rounded_box(cr, 0, 0, width, height, 6);
    tarn_set_colour(cr, 0x15171a, 0.85);
    cairo_fill(cr);
    if (!chart.profile) {
        tarn_set_colour(cr, TARN_INK, 0.5);
        tarn_draw_text(cr, _("No paths yet"), width / 2.0, height / 2.0, 12, 0.5, 0);
        return;
    }
    draw_heights(&chart, cr);
    draw_bands(&chart, cr);
    draw_labels(&chart, cr);
    if (step_under_cursor(self))
        draw_cursor(&chart, cr, step_under_cursor(self));
    else
        draw_legend(cr);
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
    double share = (x - LEFT) / MAX(gtk_widget_get_width(self->chart) - LEFT - RIGHT, 1);
    move_cursor(self, profile_of(self) ? CLAMP(share, 0, 1) * self->profile->length_m : NAN);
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
