/* Paths, areas or points, drawn as lines over the terrain. */
#include "app/window/viewport/viewport.h"

#include "app/window/widgets.h"
#include "core/geometry/bezier.h"

/* Past this, the lines are thinned out so that the view still moves freely. */
enum { MOST_VERTICES = 30000, MOST_POINTS = 4000 };

/* The ground in view: all of it in 3D, where the horizon may show. */
static TarnBox box_in_view(const Pane *pane)
{
    vec3 corners[2];
    if (!pane->flat)
        return tarn_box_around(0, 0, INFINITY);
    pane_to_ground(pane, 0, gtk_widget_get_height(pane->area), corners[0]);
    pane_to_ground(pane, gtk_widget_get_width(pane->area), 0, corners[1]);
    return (TarnBox){{corners[0][0], corners[0][1]}, {corners[1][0], corners[1][1]}};
}

static void trace_path(const Pane *pane, cairo_t *cr, const TarnShapes *paths,
                       const TarnFeature *path, double spacing_m)
{
    const TarnKnot *knots = tarn_path_knots(paths, path);
    const double *last = NULL;
    cairo_new_sub_path(cr);
    for (guint i = 0; i + 1 < path->count; i++) {
        const double *end = knots[i + 1].at;
        if (last && i + 2 < path->count && hypot(end[0] - last[0], end[1] - last[1]) < spacing_m)
            continue;
        int steps =
            (int)CLAMP(hypot(end[0] - knots[i].at[0], end[1] - knots[i].at[1]) / spacing_m, 1, 200);
        for (int k = last != NULL; k <= steps; k++) {
            TarnStation station = tarn_span_at(&knots[i], (double)k / steps);
            pane_line_to(pane, cr, station.at[0], station.at[1],
                         path->footing == TARN_ON_GROUND ? NAN : station.at[2]);
        }
        last = end;
    }
}

static void trace_area(const Pane *pane, cairo_t *cr, const TarnShapes *areas,
                       const TarnFeature *area, double spacing_m)
{
    for (guint r = 0; r < area->count; r++) {
        const TarnRing *ring = &tarn_area_rings(areas, area)[r];
        const TarnCorner *corners = tarn_ring_corners(areas, ring);
        guint stride = areas->corners->len / MOST_VERTICES + 1;
        stride = MIN(stride, MAX(ring->count / 4, 1));
        cairo_new_sub_path(cr);
        for (guint i = 0; i < ring->count; i += stride) {
            TarnCorner a = corners[i];
            TarnCorner b = corners[i + stride < ring->count ? i + stride : 0];
            int steps =
                pane->flat ? 1 : (int)CLAMP(hypot(b.x - a.x, b.y - a.y) / spacing_m, 1, 200);
            for (int k = i > 0; k <= steps; k++)
                pane_line_to(pane, cr, a.x + (b.x - a.x) * k / steps, a.y + (b.y - a.y) * k / steps,
                             NAN);
        }
    }
}

static void draw_points(const Pane *pane, cairo_t *cr, const TarnShapes *points,
                        const GArray *found)
{
    for (guint i = 0; i < found->len; i += found->len / MOST_POINTS + 1) {
        const TarnInstance *point = tarn_shapes_instance(points, g_array_index(found, guint, i));
        double pixel[2];
        if ((pane->flat || !tarn_shapes_kind(points, point->kind)->mesh) &&
            pane_from_ground(pane, point->at, pixel))
            cairo_rectangle(cr, pixel[0] - 1, pixel[1] - 1, 2, 2);
    }
    tarn_stroke_clearly(cr, TARN_ACCENT);
}

static double spacing_for(const Pane *pane, const GArray *found)
{
    return 4 / pane_pixels_per_m(pane) * (1 + found->len / 500.0);
}

static void draw_shapes(const Pane *pane, cairo_t *cr, const TarnShapes *shapes)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(shapes->index, box_in_view(pane), found);
    if (shapes->type == TARN_DATA_POINTS) {
        draw_points(pane, cr, shapes, found);
        return;
    }
    static const double dashes[] = {5, 4};
    static const uint32_t colours[] = {TARN_ACCENT, 0xffffff, 0xb9a2e8};
    double spacing_m = spacing_for(pane, found);
    bool crowded = found->len > 1500;
    for (TarnFooting footing = TARN_ON_GROUND; footing <= TARN_IN_TUNNEL; footing++) {
        for (guint i = 0; i < found->len; i += found->len * 2 / MOST_VERTICES + 1) {
            const TarnFeature *feature =
                tarn_shapes_feature(shapes, g_array_index(found, guint, i));
            if (feature->footing == footing)
                (shapes->type == TARN_DATA_PATHS ? trace_path : trace_area)(pane, cr, shapes,
                                                                            feature, spacing_m);
        }
        cairo_save(cr);
        cairo_set_dash(cr, dashes, footing == TARN_IN_TUNNEL ? 2 : 0, 0);
        cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
        cairo_set_line_width(cr, 1);
        tarn_set_colour(cr, colours[footing], 0.8);
        if (crowded)
            cairo_stroke(cr);
        else
            tarn_stroke_clearly(cr, colours[footing]);
        cairo_restore(cr);
    }
}

void pane_draw_faint_paths(const Pane *pane, cairo_t *cr, const TarnShapes *paths)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(paths->index, box_in_view(pane), found);
    for (guint i = 0; i < found->len; i += found->len * 2 / MOST_VERTICES + 1)
        trace_path(pane, cr, paths, tarn_shapes_feature(paths, g_array_index(found, guint, i)),
                   spacing_for(pane, found));
    cairo_save(cr);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
    cairo_set_line_width(cr, 1.25);
    tarn_set_colour(cr, 0xf4ead2, 0.8);
    cairo_stroke(cr);
    cairo_restore(cr);
}

/* The output that is viewed; or else a layer's first, or all of any other node's, unless a tool
 * draws the node in its own way. */
void pane_draw_outlines(const Pane *pane, cairo_t *cr, bool tool_draws)
{
    const TarnSession *session = pane->viewport->session;
    const TarnNode *node = tarn_session_active(session);
    for (int i = 0; node && node->type && i < node->type->output_count; i++) {
        const char *key = node->type->outputs[i].key;
        const TarnShapes *shapes = tarn_scene_shapes(session->scene, (TarnPortName){node->id, key});
        bool viewed = session->output ? g_str_equal(session->output, key) : i == 0;
        if (!shapes || !(viewed || (!session->output && !tool_draws)))
            continue;
        draw_shapes(pane, cr, shapes);
        if (tarn_node_is_layer(node))
            return;
    }
}
