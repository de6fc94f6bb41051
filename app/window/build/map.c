#include "app/window/build/build.h"

#include "app/window/widgets.h"
#include "core/build/sheet.h"

#include <math.h>

enum { MAP_HEIGHT = 230, LEAST_DRAG = 6 };

typedef struct {
    TarnSession *session;
    GtkWidget *area;
    cairo_surface_t *land;
    bool dragging;
    double from_m[2], to_m[2];
} BuildMap;

/* Where the world lies in the widget. */
typedef struct {
    double left, bottom, pixels_per_m;
} Frame;

static Frame frame_of(const BuildMap *self)
{
    const double *size_m = self->session->graph->world.size_m;
    double width = gtk_widget_get_width(self->area);
    double height = gtk_widget_get_height(self->area);
    double scale = MIN(width / size_m[0], height / size_m[1]);
    return (Frame){(width - size_m[0] * scale) / 2, (height + size_m[1] * scale) / 2, scale};
}

static void trace(cairo_t *cr, Frame frame, const double corner_m[2], const double size_m[2])
{
    cairo_rectangle(cr, frame.left + corner_m[0] * frame.pixels_per_m,
                    frame.bottom - corner_m[1] * frame.pixels_per_m, size_m[0] * frame.pixels_per_m,
                    -size_m[1] * frame.pixels_per_m);
}

static void draw_sheet(cairo_t *cr, Frame frame, const TarnWorld *world, const TarnSheet *sheet)
{
    TarnExtent all = tarn_sheet_extent(sheet, world, tarn_grid_rect(sheet->samples));
    trace(cr, frame, (double[2]){0}, world->size_m);
    trace(cr, frame, all.corner_m, all.size_m);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
    tarn_set_colour(cr, 0x000000, 0.55);
    cairo_fill(cr);
    for (int tile = 0; tile < tarn_sheet_tile_count(sheet); tile++) {
        TarnExtent extent = tarn_sheet_extent(sheet, world, tarn_sheet_tile(sheet, tile));
        trace(cr, frame, extent.corner_m, extent.size_m);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const BuildMap *self = data;
    const TarnWorld *world = &self->session->graph->world;
    const TarnNode *profile = tarn_graph_current_profile(self->session->graph);
    Frame frame = frame_of(self);
    trace(cr, frame, (double[2]){0}, world->size_m);
    tarn_set_colour(cr, 0x000000, 0.3);
    cairo_fill(cr);
    double tall = world->size_m[1] * frame.pixels_per_m;
    if (self->land)
        tarn_paint_surface(cr, self->land, frame.left, frame.bottom - tall,
                           world->size_m[0] * frame.pixels_per_m, tall);
    TarnSheet sheet;
    if (self->dragging)
        trace(cr, frame, self->from_m,
              (double[]){self->to_m[0] - self->from_m[0], self->to_m[1] - self->from_m[1]});
    else if (profile && tarn_sheet_for_profile(world, profile, &sheet, NULL))
        draw_sheet(cr, frame, world, &sheet);
    tarn_set_colour(cr, TARN_AMBER, 1);
    cairo_set_line_width(cr, 1.2);
    cairo_stroke(cr);
}

/* To a round number of metres, about as fine as a pixel. */
static void place_at(const BuildMap *self, double x, double y, double place_m[2])
{
    Frame frame = frame_of(self);
    double unit_m = pow(10, floor(log10(1 / frame.pixels_per_m)));
    double pixels[] = {x - frame.left, frame.bottom - y};
    for (int axis = 0; axis < 2; axis++)
        place_m[axis] = CLAMP(round(pixels[axis] / frame.pixels_per_m / unit_m) * unit_m, 0,
                              self->session->graph->world.size_m[axis]);
}

static void on_drag(BuildMap *self, double right, double down, GtkGestureDrag *gesture)
{
    double x = 0;
    double y = 0;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    place_at(self, x, y, self->from_m);
    place_at(self, x + right, y + down, self->to_m);
    self->dragging = MIN(fabs(right), fabs(down)) >= LEAST_DRAG;
    gtk_widget_queue_draw(self->area);
}

static void on_drag_end(BuildMap *self)
{
    const TarnNode *profile = tarn_graph_current_profile(self->session->graph);
    double low_m[] = {MIN(self->from_m[0], self->to_m[0]), MIN(self->from_m[1], self->to_m[1])};
    double high_m[] = {MAX(self->from_m[0], self->to_m[0]), MAX(self->from_m[1], self->to_m[1])};
    bool chosen = self->dragging && profile && low_m[0] < high_m[0] && low_m[1] < high_m[1];
    self->dragging = false;
    gtk_widget_queue_draw(self->area);
    if (!chosen)
        return;
    TarnEdit edit = tarn_session_edit(self->session, _("Choose the build's region"));
    tarn_edit_set_param(edit.graph, profile->id, "in_region", g_variant_new_boolean(TRUE), NULL);
    tarn_edit_set_param(edit.graph, profile->id, "region_from", tarn_value_numbers(low_m, 2), NULL);
    tarn_edit_set_param(edit.graph, profile->id, "region_to", tarn_value_numbers(high_m, 2), NULL);
    tarn_edit_finish(&edit);
}

static void free_map(void *data)
{
    g_clear_pointer(&((BuildMap *)data)->land, cairo_surface_destroy);
    g_free(data);
}

GtkWidget *tarn_build_map_new(TarnSession *session)
{
    BuildMap *self = g_new0(BuildMap, 1);
    self->session = session;
    self->area = tarn_named(tarn_drawing(MAP_HEIGHT, MAP_HEIGHT, draw, self),
                            _("Drag to build only a region"));
    gtk_widget_set_cursor_from_name(self->area, "crosshair");
    g_object_set_data_full(G_OBJECT(self->area), "map", self, free_map);
    GtkEventController *drag = tarn_add_controller(self->area, gtk_gesture_drag_new());
    on(drag, "drag-update", on_drag, self);
    on(drag, "drag-end", on_drag_end, self);
    tarn_session_listen_while(session, "graph-changed", gtk_widget_queue_draw, self->area,
                              self->area);
    return self->area;
}

void tarn_build_map_show(GtkWidget *map, const TarnPicture *heights)
{
    BuildMap *self = g_object_get_data(G_OBJECT(map), "map");
    g_clear_pointer(&self->land, cairo_surface_destroy);
    self->land = tarn_surface_new(heights);
    gtk_widget_queue_draw(map);
}
