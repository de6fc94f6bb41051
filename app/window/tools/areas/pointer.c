/* What the pointer and the keys do to areas. */
#include "app/window/tools/areas/drafter.h"

#include "app/window/tools/pen.h"

static const double grab_pixels = 9, stray_pixels = 3;

/* Drawing. */

static double mean_height_m(const TarnScene *scene, const GArray *corners)
{
    double sum = 0;
    for (guint i = 0; i < corners->len; i++) {
        TarnCorner corner = g_array_index(corners, TarnCorner, i);
        sum += tarn_picture_value_at(scene->height, &scene->world, corner.x, corner.y);
    }
    return sum / corners->len;
}

static void close_outline(Drafter *self)
{
    g_autoptr(GArray) corners = self->drawn;
    self->drawn = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
    if (corners->len >= 3) {
        double area_m2 = fabs(tarn_ring_area_m2((TarnCorner *)(void *)corners->data, corners->len));
        bool heights = drafter_is_on_heights(self);
        g_autoptr(GVariant) row = g_variant_ref_sink(
            tarn_area_new(corners, heights ? mean_height_m(self->tool.session->scene, corners) : 1,
                          sqrt(area_m2) / (heights ? 3 : 8), self->freehand));
        drafter_select(self, row, -1);
        drafter_put_row(self, row, _("Draw an area"));
    }
    self->freehand = false;
    drafter_refresh(self);
}

static bool is_near(const ToolPointer *pointer, TarnCorner corner)
{
    return tarn_pixels_to_ground(pointer, corner.x, corner.y) < grab_pixels;
}

static void place_corner(Drafter *self, const ToolPointer *pointer)
{
    guint count = self->drawn->len;
    bool again = count && is_near(pointer, g_array_index(self->drawn, TarnCorner, count - 1));
    if (count >= 3 && (again || is_near(pointer, g_array_index(self->drawn, TarnCorner, 0)))) {
        close_outline(self);
    } else if (!again) {
        g_array_append_vals(self->drawn, &(TarnCorner){pointer->ground[0], pointer->ground[1]}, 1);
        self->hold = count ? HOLD_NOTHING : HOLD_PEN;
        drafter_select(self, NULL, -1);
    }
}

static void draw_freehand(Drafter *self, const ToolPointer *pointer)
{
    vec3 ground;
    if (!self->drawn->len ||
        is_near(pointer, g_array_index(self->drawn, TarnCorner, self->drawn->len - 1)) ||
        !pane_to_ground(pointer->pane, pointer->pixel[0], pointer->pixel[1], ground))
        return;
    g_array_append_vals(self->drawn, &(TarnCorner){ground[0], ground[1]}, 1);
    self->freehand = true;
}

/* Changing. */

static void begin_hold(Drafter *self, Hold hold, GVariant *row, int corner)
{
    g_clear_pointer(&self->grabbed, g_array_unref);
    self->grabbed = tarn_area_corners(row);
    self->hold = hold;
    drafter_select(self, row, corner);
}

/* A corner of the selected area, or the middle of a side, which becomes one. */
static bool grab_corner(Drafter *self, const ToolPointer *pointer)
{
    GVariant *row = drafter_selected_row(self);
    if (!row)
        return false;
    g_autoptr(GArray) corners = tarn_area_corners(row);
    g_autoptr(GArray) outline = tarn_area_outline(row);
    for (guint i = 0; i < corners->len; i++)
        if (is_near(pointer, g_array_index(corners, TarnCorner, i))) {
            begin_hold(self, HOLD_CORNER, row, (int)i);
            return true;
        }
    for (guint i = 0; i < corners->len; i++) {
        TarnCorner middle = drafter_middle_of_side(outline, corners->len, i);
        if (!is_near(pointer, middle))
            continue;
        g_array_insert_val(corners, i + 1, middle);
        drafter_put_row(self, tarn_area_with_corners(row, corners), _("Add a corner"));
        begin_hold(self, HOLD_CORNER, drafter_selected_row(self), (int)i + 1);
        return true;
    }
    return false;
}

static bool grab_area(Drafter *self, const ToolPointer *pointer)
{
    g_autoptr(TarnShapes) areas = tarn_areas_trace(drafter_rows(self));
    for (guint i = areas->features->len; pointer->on_ground && i-- > 0;) {
        const TarnFeature *area = tarn_shapes_feature(areas, i);
        if (!tarn_area_contains(areas, area, pointer->ground[0], pointer->ground[1]))
            continue;
        g_free(self->selected);
        self->selected = g_strdup(area->id);
        begin_hold(self, HOLD_AREA, drafter_selected_row(self), -1);
        return true;
    }
    return false;
}

static void move_held(Drafter *self, const ToolPointer *pointer)
{
    GVariant *row = drafter_selected_row(self);
    g_autoptr(GArray) corners = g_array_copy(self->grabbed);
    for (guint i = 0; i < corners->len; i++)
        if (self->hold == HOLD_AREA || (int)i == self->corner) {
            g_array_index(corners, TarnCorner, i).x += pointer->ground[0] - self->from_m[0];
            g_array_index(corners, TarnCorner, i).y += pointer->ground[1] - self->from_m[1];
        }
    if (row)
        drafter_put_row(self, tarn_area_with_corners(row, corners),
                        self->hold == HOLD_AREA ? _("Move an area") : _("Move a corner"));
}

/* Input. */

void drafter_hover(Tool *tool, const ToolPointer *pointer)
{
    Drafter *self = (Drafter *)tool;
    memcpy(self->pointer_m, pointer->ground, sizeof self->pointer_m);
    self->on_ground = pointer->on_ground;
    if (self->drawn->len)
        tarn_tool_redraw(tool);
}

bool drafter_press(Tool *tool, const ToolPointer *pointer)
{
    Drafter *self = (Drafter *)tool;
    self->hold = HOLD_NOTHING;
    memcpy(self->from_m, pointer->ground, sizeof self->from_m);
    if (pointer->modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK | GDK_ALT_MASK))
        return false;
    if (grab_corner(self, pointer) || (self->moving && grab_area(self, pointer)))
        return true;
    if (self->moving || !pointer->on_ground)
        return false;
    place_corner(self, pointer);
    return true;
}

void drafter_drag(Tool *tool, const ToolPointer *pointer)
{
    Drafter *self = (Drafter *)tool;
    const GArray *way = tarn_pane_pen(pointer->pane)->way;
    for (guint i = 0; i < way->len && self->hold == HOLD_PEN; i++) {
        const double *offset = g_array_index(way, TarnPenStep, i).offset;
        draw_freehand(
            self, &(ToolPointer){pointer->pane,
                                 {pointer->pixel[0] + offset[0], pointer->pixel[1] + offset[1]}});
    }
    if (self->hold == HOLD_PEN)
        draw_freehand(self, pointer);
    else if (self->hold)
        move_held(self, pointer);
    tarn_tool_redraw(tool);
}

void drafter_release(Tool *tool, const ToolPointer *pointer)
{
    Drafter *self = (Drafter *)tool;
    if (self->freehand) {
        tarn_corners_simplify(self->drawn, stray_pixels / pane_pixels_per_m(pointer->pane));
        close_outline(self);
    }
    self->hold = HOLD_NOTHING;
}

void drafter_let_go(Tool *tool)
{
    Drafter *self = (Drafter *)tool;
    if (self->hold == HOLD_PEN)
        g_array_set_size(self->drawn, 0);
    self->hold = HOLD_NOTHING;
    self->freehand = false;
}

bool drafter_click(Tool *tool, const ToolPointer *pointer)
{
    drafter_select((Drafter *)tool, NULL, -1);
    return true;
}

bool drafter_key(Tool *tool, guint key, GdkModifierType modifiers)
{
    Drafter *self = (Drafter *)tool;
    if (modifiers || self->hold)
        return false;
    if (key == GDK_KEY_n || key == GDK_KEY_v)
        drafter_choose_mode(self, key == GDK_KEY_v);
    else if (key == GDK_KEY_Escape && tool->viewport->tool == TOOL_ORBIT)
        drafter_choose_mode(self, !self->drawn->len);
    else if (key == GDK_KEY_Return)
        close_outline(self);
    else if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace || key == GDK_KEY_x)
        drafter_remove_selected(self);
    else
        return false;
    return true;
}
