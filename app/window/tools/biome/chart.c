/* The table as a chart of temperature by humidity, dimmed where the terrain has no such climate. */
#include "app/window/tools/biome/biome.h"

#include "app/window/tools/pen.h"
#include "app/window/widgets.h"

#include <math.h>

enum { HEIGHT_PX = 200, LEFT_PX = 26, BOTTOM_PX = 16, MARGIN_CELLS = 5, LEAST_CELLS = 32 };

/* The cells that show, and where. */
typedef struct {
    int low[2], high[2];
    double origin_px[2], cell_px[2]; /* of column and row 0; rows run upward */
    double width, height;
} Frame;

static void fit_to_climates(const BiomeSurvey *survey, Frame *frame)
{
    int low[] = {BIOME_SIDE, BIOME_SIDE};
    int high[] = {0, 0};
    for (int i = 0; i < BIOME_CELLS; i++) {
        int place[] = {i % BIOME_SIDE, i / BIOME_SIDE};
        bool present = survey->shares[BIOME_FLAT][i] + survey->shares[BIOME_STEEP][i] > 0;
        for (int axis = 0; axis < 2 && present; axis++) {
            low[axis] = MIN(low[axis], place[axis]);
            high[axis] = MAX(high[axis], place[axis] + 1);
        }
    }
    for (int axis = 0; axis < 2 && high[axis] > low[axis]; axis++) {
        int span = CLAMP(high[axis] - low[axis] + 2 * MARGIN_CELLS, LEAST_CELLS, BIOME_SIDE);
        frame->low[axis] = CLAMP((low[axis] + high[axis] - span) / 2, 0, BIOME_SIDE - span);
        frame->high[axis] = frame->low[axis] + span;
    }
}

static Frame frame_of(const BiomeTool *self)
{
    Frame frame = {.high = {BIOME_SIDE, BIOME_SIDE},
                   .width = MAX(gtk_widget_get_width(self->chart) - LEFT_PX, 1),
                   .height = HEIGHT_PX - BOTTOM_PX};
    const BiomeSurvey *survey = biome_tool_survey(self);
    if (survey && !self->whole_chart)
        fit_to_climates(survey, &frame);
    frame.cell_px[0] = frame.width / (frame.high[0] - frame.low[0]);
    frame.cell_px[1] = -frame.height / (frame.high[1] - frame.low[1]);
    frame.origin_px[0] = LEFT_PX - frame.low[0] * frame.cell_px[0];
    frame.origin_px[1] = frame.height - frame.low[1] * frame.cell_px[1];
    return frame;
}

static double to_pixel(const Frame *frame, int axis, double cells)
{
    return frame->origin_px[axis] + cells * frame->cell_px[axis];
}

static void pointed_place(const BiomeTool *self, double place[2])
{
    Frame frame = frame_of(self);
    for (int axis = 0; axis < 2; axis++)
        place[axis] = (self->pointer_px[axis] - frame.origin_px[axis]) / frame.cell_px[axis];
}

void biome_chart_point(const BiomeTool *self, double column, double row, double pixel[2])
{
    Frame frame = frame_of(self);
    pixel[0] = to_pixel(&frame, 0, column);
    pixel[1] = to_pixel(&frame, 1, row);
}

/* The cell under the pointer, on the chart or on the terrain; or -1. */
static int pointed_cell(const BiomeTool *self, BiomeVariant *variant)
{
    const BiomeSurvey *survey = biome_tool_survey(self);
    *variant = self->variant;
    if (self->over_chart) {
        double place[2];
        pointed_place(self, place);
        return biome_cell_index(place[0], place[1]);
    }
    return survey && self->hovered && tarn_pane_pen(self->hovered)->inside
               ? tarn_biome_survey_cell_at(survey, self->pointer_m, variant)
               : -1;
}

static void draw_cells(cairo_t *cr, const BiomeCell *cells, const float *shares)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, BIOME_SIDE, BIOME_SIDE);
    uint32_t *pixels = (uint32_t *)(void *)cairo_image_surface_get_data(surface);
    for (int i = 0; pixels && i < BIOME_CELLS; i++) {
        double light = !shares || shares[i] > 0 ? 1.25 : 0.62;
        pixels[i] = 0;
        for (int c = 0; c < 3; c++)
            pixels[i] = pixels[i] << 8 | (uint32_t)MIN(cells[i].colour[c] * light, 255);
    }
    cairo_surface_mark_dirty(surface);
    cairo_set_source_surface(cr, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_surface_destroy(surface);
}

static int compare_falling(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* Adds a line round the commonest climates that together make up a part of the ground. */
static void trace_commonest(cairo_t *cr, const float *shares, double part)
{
    g_autofree float *sorted = g_memdup2(shares, BIOME_CELLS * sizeof *shares);
    qsort(sorted, BIOME_CELLS, sizeof *sorted, compare_falling);
    double left = 0;
    for (int i = 0; i < BIOME_CELLS; i++)
        left += part * sorted[i];
    float least = INFINITY;
    for (int i = 0; i < BIOME_CELLS && left > 0; left -= sorted[i++])
        least = sorted[i];
    for (int y = 0; y < BIOME_SIDE; y++) {
        for (int x = 0; x < BIOME_SIDE; x++) {
            const float *here = &shares[y * BIOME_SIDE + x];
            if (x > 0 && (*here >= least) != (here[-1] >= least)) {
                cairo_move_to(cr, x, y);
                cairo_rel_line_to(cr, 0, 1);
            }
            if (y > 0 && (*here >= least) != (here[-BIOME_SIDE] >= least)) {
                cairo_move_to(cr, x, y);
                cairo_rel_line_to(cr, 1, 0);
            }
        }
    }
}

static void draw_axes(cairo_t *cr, const Frame *frame)
{
    tarn_set_colour(cr, TARN_INK, 0.7);
    int step_c = frame->high[0] - frame->low[0] > 64 ? 10 : 5;
    for (int degrees = -20; degrees < BIOME_HOTTEST_C; degrees += step_c) {
        double x = to_pixel(frame, 0, biome_column(degrees));
        g_autofree char *text = g_strdup_printf("%d°", degrees);
        if (x > LEFT_PX && x < LEFT_PX + frame->width - 8)
            tarn_draw_text(cr, text, x, frame->height + BOTTOM_PX / 2.0, 10, 0.5, 0);
    }
    for (int tenths = 0; tenths <= 10; tenths += frame->high[1] - frame->low[1] > 64 ? 2 : 1) {
        double y = to_pixel(frame, 1, tenths * BIOME_SIDE / 10.0);
        g_autofree char *text = g_strdup_printf("%.1f", tenths / 10.0);
        if (y > -1 && y < frame->height + 1)
            tarn_draw_text(cr, text, LEFT_PX - 4, MAX(y, 6), 10, 1, 0);
    }
}

/* Strokes a path that was made in cells, with a line whose width is in pixels. */
static void stroke_thinly(cairo_t *cr, const cairo_matrix_t *pixels, uint32_t colour, double alpha)
{
    cairo_save(cr);
    cairo_set_matrix(cr, pixels);
    cairo_set_line_width(cr, 1.2);
    tarn_set_colour(cr, colour, alpha);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const BiomeTool *self = data;
    const TarnNode *node = tarn_tool_node(&self->tool);
    g_autofree BiomeTable *table = node ? tarn_biome_table_read(node, NULL) : NULL;
    if (!table || !self->chart)
        return;
    const BiomeSurvey *survey = biome_tool_survey(self);
    Frame frame = frame_of(self);
    draw_axes(cr, &frame);
    tarn_rounded_box(cr, LEFT_PX, 0, frame.width, frame.height, 4);
    cairo_clip(cr);
    cairo_matrix_t pixels;
    cairo_get_matrix(cr, &pixels);
    cairo_translate(cr, frame.origin_px[0], frame.origin_px[1]);
    cairo_scale(cr, frame.cell_px[0], frame.cell_px[1]);
    draw_cells(cr, table->cells[self->variant], survey ? survey->shares[self->variant] : NULL);
    for (int i = 0; survey && i < 2; i++) {
        trace_commonest(cr, survey->shares[self->variant], i ? 0.5 : 0.95);
        stroke_thinly(cr, &pixels, 0xffffff, i ? 0.9 : 0.35);
    }

    BiomeVariant variant = BIOME_FLAT;
    int cell = pointed_cell(self, &variant);
    if (cell < 0)
        return;
    int row = cell / BIOME_SIDE;
    bool brushes = self->over_chart && self->mode != BIOME_PICK;
    cairo_arc(cr, cell % BIOME_SIDE + 0.5, row + 0.5, brushes ? self->size_cells / 2 : 1.5, 0,
              2 * G_PI);
    cairo_set_matrix(cr, &pixels);
    tarn_stroke_clearly(cr, TARN_AMBER);
}

static char *describe(const BiomeTool *self, const TarnNode *node)
{
    BiomeVariant variant = BIOME_FLAT;
    int index = pointed_cell(self, &variant);
    g_autofree BiomeTable *table = index >= 0 ? tarn_biome_table_read(node, NULL) : NULL;
    if (!table)
        return g_strdup(_("The terrain has the bright climates."));
    const BiomeCell *cell = &table->cells[variant][index];
    int row = index / BIOME_SIDE;
    return g_strdup_printf(_("%.1f °C, humidity %.2f: %s, %.0f%% trees"),
                           biome_temperature_c(index % BIOME_SIDE + 0.5), (row + 0.5) / BIOME_SIDE,
                           _(tarn_biome_materials[cell->material].label), cell->trees / 2.55);
}

void biome_chart_refresh(BiomeTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || !self->chart || !self->readout)
        return;
    g_autofree char *text = describe(self, node);
    gtk_label_set_text(GTK_LABEL(self->readout), text);
    gtk_widget_queue_draw(self->chart);
}

static void on_motion(BiomeTool *self, double x, double y)
{
    self->over_chart = true;
    self->pointer_px[0] = x;
    self->pointer_px[1] = y;
    biome_chart_refresh(self);
}

static void on_leave(BiomeTool *self)
{
    self->over_chart = false;
    biome_chart_refresh(self);
}

static void on_drag(BiomeTool *self, double right, double down, GtkGestureDrag *gesture)
{
    double start[2];
    double place[2];
    if (self->touch && !tarn_document_in_gesture(self->tool.session->document))
        biome_tool_end_stroke(self); /* an undo or a save came between */
    if (!self->touch || !gtk_gesture_drag_get_start_point(gesture, &start[0], &start[1]))
        return;
    on_motion(self, start[0] + right, start[1] + down);
    pointed_place(self, place);
    double way[] = {place[0] - self->last[0], place[1] - self->last[1]};
    int dabs = (int)CLAMP(ceil(2 * hypot(way[0], way[1])), 1, 1000);
    for (int i = 0; i < dabs; i++) {
        for (int axis = 0; axis < 2; axis++)
            self->last[axis] += way[axis] / dabs;
        tarn_biome_touch_chart(self->touch, self->variant, self->last[0], self->last[1],
                               self->size_cells / 2);
    }
    biome_tool_put_stroke(self);
}

static void on_begin(BiomeTool *self, double x, double y, GtkGestureDrag *gesture)
{
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
    on_motion(self, x, y);
    pointed_place(self, self->last);
    if (self->mode == BIOME_PICK || tarn_modifiers(gesture) & GDK_CONTROL_MASK) {
        biome_tool_pick(self, self->variant, biome_cell_index(self->last[0], self->last[1]));
    } else if (biome_tool_begin_stroke(self)) {
        tarn_session_begin_gesture(self->tool.session);
        on_drag(self, 0, 0, gesture);
    }
}

static void on_end(BiomeTool *self)
{
    biome_tool_end_stroke(self);
    if (self->tool.session->document)
        tarn_session_end_gesture(self->tool.session, true);
    biome_tool_follow(self);
}

GtkWidget *biome_chart_new(BiomeTool *self)
{
    GtkWidget *chart = tarn_drawing(0, HEIGHT_PX, draw, self);
    gtk_widget_set_name(chart, "biome-chart");
    gtk_widget_set_cursor_from_name(chart, "crosshair");
    g_set_weak_pointer(&self->chart, chart);
    self->over_chart = false;
    GtkEventController *motion = tarn_add_controller(chart, gtk_event_controller_motion_new());
    on(motion, "motion", on_motion, self);
    on(motion, "leave", on_leave, self);
    GtkEventController *drag = tarn_add_controller(chart, gtk_gesture_drag_new());
    on(drag, "drag-begin", on_begin, self);
    on(drag, "drag-update", on_drag, self);
    on(drag, "drag-end", on_end, self);
    return chart;
}
