/* What the settlement's tool draws over the terrain. */
#include "app/window/tools/settlement/settlement.h"

#include "app/window/tools/marks.h"
#include "app/window/widgets.h"

enum { DOT_PIXELS = 4 };

static void trace_storey(const Pane *pane, cairo_t *cr, const Xy corners[4], double z_m)
{
    cairo_new_sub_path(cr);
    for (int i = 0; i <= 4; i++)
        pane_line_to(pane, cr, corners[i % 4].x, corners[i % 4].y, z_m);
}

static void trace_area(const Pane *pane, cairo_t *cr, const TarnShapes *areas,
                       const TarnFeature *area)
{
    const TarnRing *rings = tarn_area_rings(areas, area);
    for (guint i = 0; i < area->count; i++)
        tarn_trace_corners(pane, cr, tarn_ring_corners(areas, &rings[i]), rings[i].count, true);
}

/* The features in view; in 3D, those round what the camera looks at. */
static GArray *in_view(const Pane *pane, const TarnShapes *shapes)
{
    const TarnViewport *viewport = pane->viewport;
    double reach_m = MAX(gtk_widget_get_width(pane->area), gtk_widget_get_height(pane->area)) /
                     pane_pixels_per_m(pane);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    vec3 middle = {(float)viewport->map_centre_m[0], (float)viewport->map_centre_m[1]};
    if (!pane->flat)
        tarn_camera_pivot(&viewport->camera, middle);
    if (shapes)
        tarn_box_index_find(
            shapes->index,
            tarn_box_around(middle[0], middle[1], pane->flat ? reach_m / 2 : reach_m), found);
    return found;
}

static void draw_streets(const Pane *pane, cairo_t *cr, const TarnShapes *streets)
{
    g_autoptr(GArray) found = in_view(pane, streets);
    guint stride = (guint)CLAMP(0.6 / pane_pixels_per_m(pane), 1, 8);
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *street = tarn_shapes_feature(streets, g_array_index(found, guint, i));
        const TarnKnot *knots = tarn_path_knots(streets, street);
        cairo_new_sub_path(cr);
        for (guint k = 0; k < street->count - 1 + stride; k += stride) {
            const double *at = knots[MIN(k, street->count - 1)].at;
            pane_line_to(pane, cr, at[0], at[1], at[2]);
        }
    }
    cairo_set_line_width(cr, pane->flat ? MAX(4 * pane_pixels_per_m(pane), 1) : 1.2);
    tarn_set_colour(cr, 0xffffff, 0.7);
    cairo_stroke(cr);
}

/* The map shows no meshes. */
static void draw_footprints(const Pane *pane, cairo_t *cr, const TarnShapes *buildings)
{
    g_autoptr(GArray) found = in_view(pane, buildings);
    tarn_set_colour(cr, 0x8f4a34, 1);
    for (guint i = 0; i < found->len; i++) {
        trace_area(pane, cr, buildings,
                   tarn_shapes_feature(buildings, g_array_index(found, guint, i)));
        if (i % 64 == 63 || i + 1 == found->len)
            cairo_fill(cr);
    }
}

static void draw_drawings(const TownTool *self, const Pane *pane, cairo_t *cr)
{
    g_autoptr(GArray) grips = tarn_town_grips(tarn_tool_node(&self->tool));
    g_autoptr(GArray) line = town_line_new();
    for (guint i = 0; i < grips->len; i++) {
        const TownGrip *grip = &g_array_index(grips, TownGrip, i);
        town_line_add(line, grip->at);
        if (i + 1 < grips->len && grip[1].number)
            continue;
        uint32_t colour = g_str_equal(grip->table, "keep_out") ? TARN_ALARM
                          : grip->closed                       ? TARN_AMBER
                                                               : TARN_ACCENT;
        if (grip->closed) {
            tarn_trace_corners(pane, cr, town_points(line), line->len, true);
            tarn_stroke_clearly(cr, colour);
        }
        for (guint k = 0; k < line->len && self->mode != MODE_BUILDINGS; k++)
            tarn_draw_dot(pane, cr, town_points(line)[k], DOT_PIXELS, colour);
        g_array_set_size(line, 0);
    }
}

static void draw_pins(const TarnNode *node, const Pane *pane, cairo_t *cr)
{
    GVariant *edits = tarn_node_value(node, "edits");
    for (size_t i = 0; i < tarn_value_length(edits); i++) {
        TarnCells row = tarn_cells_at(tarn_town_edit_columns, edits, i);
        double at[2];
        double pixel[2];
        if (!tarn_value_as_numbers(tarn_cells_value(row, "position"), at, 2) ||
            !pane_from_ground(pane, at, pixel))
            continue;
        cairo_rectangle(cr, pixel[0] - 1.5, pixel[1] - 1.5, 3, 3);
        tarn_stroke_clearly(cr, tarn_cells_choice(row, "action") == BUILDING_DELETE ? TARN_ALARM
                                                                                    : TARN_INK);
    }
}

static void draw_building(const Pane *pane, cairo_t *cr, const TownBuilding *building)
{
    Xy corners[4];
    tarn_town_oblong_corners(&building->footprint, corners);
    double top_m = building->base_m + building->height_m;
    trace_storey(pane, cr, corners, building->base_m);
    trace_storey(pane, cr, corners, top_m);
    for (int i = 0; i < 4; i++) {
        cairo_new_sub_path(cr);
        pane_line_to(pane, cr, corners[i].x, corners[i].y, building->base_m);
        pane_line_to(pane, cr, corners[i].x, corners[i].y, top_m);
    }
    tarn_trace_corners(
        pane, cr, (Xy[]){xy_mix(corners[0], corners[1], 0.5), town_turn_grip(building)}, 2, false);
    tarn_stroke_clearly(cr, TARN_ACCENT);
    tarn_draw_dot(pane, cr, town_turn_grip(building), DOT_PIXELS, TARN_ACCENT);
}

static void draw_picked(const TownTool *self, const Pane *pane, cairo_t *cr)
{
    const TarnShapes *plots = tarn_tool_shapes(&self->tool, "plots");
    const TarnFeature *plot = tarn_town_find_feature(plots, self->picked);
    TownBuilding building;
    if (self->hold == HOLD_BUILDING || self->hold == HOLD_TURN) {
        draw_building(pane, cr, &self->moved); /* at once, ahead of the evaluator */
    } else if (town_tool_building(self, &building)) {
        draw_building(pane, cr, &building);
    } else if (plot) {
        trace_area(pane, cr, plots, plot);
        tarn_stroke_clearly(cr, TARN_ACCENT);
    } else if (self->picked && !*self->picked) {
        tarn_draw_dot(pane, cr, self->picked_at, DOT_PIXELS, TARN_ACCENT);
    }
}

void town_tool_draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    const TownTool *self = (const TownTool *)tool;
    cairo_new_path(cr);
    if (pane->flat || self->mode != MODE_BUILDINGS)
        draw_streets(pane, cr, tarn_tool_shapes(tool, "streets"));
    if (pane->flat)
        draw_footprints(pane, cr, tarn_tool_shapes(tool, "buildings"));
    draw_drawings(self, pane, cr);
    draw_pins(tarn_tool_node(&self->tool), pane, cr);
    draw_picked(self, pane, cr);

    g_autoptr(GArray) line = g_array_copy(self->sketch);
    if (self->hold == HOLD_STREET)
        town_line_add(line, self->grip.at);
    if (!line->len)
        return;
    town_line_add(line, self->pointer);
    tarn_trace_corners(pane, cr, town_points(line), line->len, self->mode >= MODE_DISTRICT);
    tarn_stroke_clearly(cr, TARN_AMBER);
    for (guint i = 0; i + 1 < line->len; i++)
        tarn_draw_dot(pane, cr, town_points(line)[i], DOT_PIXELS, TARN_AMBER);
}
