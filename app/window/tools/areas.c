/* Drawing areas in the viewport, corner by corner or freehand, and changing them. */
#include "app/window/tools/tool.h"

#include "app/window/inspector/field.h"
#include "app/window/inspector/slider.h"
#include "app/window/tools/bar.h"
#include "app/window/tools/marks.h"
#include "app/window/tools/pen.h"
#include "app/window/widgets.h"
#include "core/paint/areas.h"

static const double grab_pixels = 9, stray_pixels = 3;

typedef enum { HOLD_NOTHING, HOLD_PEN, HOLD_CORNER, HOLD_AREA } Hold;

typedef struct {
    Tool tool;
    bool moving;    /* the mode; otherwise it draws */
    char *selected; /* a row's id, or NULL */
    int corner;     /* of that, or -1 */
    GArray *drawn;  /* TarnCorner: the outline under way */
    bool freehand;
    Hold hold;
    GArray *grabbed; /* the selected area's corners when the drag began */
    double from_m[2], pointer_m[2];
    bool on_ground;

    /* In the bar. */
    GtkWidget *settings;
    TarnParamField *fields[3];
} Drafter;

enum { DRAW, MOVE, DELETE }; /* its buttons */

static void refresh(Drafter *self);

static GVariant *rows_of(const Drafter *self)
{
    return tarn_node_value(tarn_session_active(self->tool.session), "areas");
}

/* The number of rows if nothing is selected. */
static size_t selected_index(const Drafter *self)
{
    GVariant *rows = rows_of(self);
    size_t i = 0;
    while (i < tarn_value_length(rows) &&
           g_strcmp0(tarn_object_text(tarn_list_get(rows, i), "id"), self->selected) != 0)
        i++;
    return i;
}

static GVariant *selected_row(const Drafter *self)
{
    size_t index = selected_index(self);
    return index < tarn_value_length(rows_of(self)) ? tarn_list_get(rows_of(self), index) : NULL;
}

static void select_row(Drafter *self, GVariant *row, int corner)
{
    g_free(self->selected);
    self->selected = row ? g_strdup(tarn_object_text(row, "id")) : NULL;
    self->corner = corner;
    refresh(self);
}

/* Replaces the selected row, or with none selected adds one. NULL removes it. */
static void put_row(Drafter *self, GVariant *row, const char *label)
{
    TarnSession *session = self->tool.session;
    TarnEdit edit = tarn_session_edit(session, label);
    tarn_edit_set_param(edit.graph, tarn_session_active(session)->id, "areas",
                        tarn_list_with(rows_of(self), selected_index(self), row), &edit.error);
    tarn_edit_finish(&edit);
}

static bool is_on_heights(const Drafter *self)
{
    const TarnSession *session = self->tool.session;
    return tarn_view_meaning(session->layers, (TarnPortName){tarn_session_active(session)->id}) ==
           TARN_MEANS_HEIGHT;
}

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
        bool heights = is_on_heights(self);
        g_autoptr(GVariant) row = g_variant_ref_sink(
            tarn_area_new(corners, heights ? mean_height_m(self->tool.session->scene, corners) : 1,
                          sqrt(area_m2) / (heights ? 3 : 8), self->freehand));
        select_row(self, row, -1);
        put_row(self, row, _("Draw an area"));
    }
    self->freehand = false;
    refresh(self);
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
        select_row(self, NULL, -1);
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

static TarnCorner middle_of_side(const GArray *outline, guint corners, guint side)
{
    if (outline->len > corners)
        return g_array_index(outline, TarnCorner, side * TARN_AREA_PIECES + TARN_AREA_PIECES / 2);
    TarnCorner from = g_array_index(outline, TarnCorner, side);
    TarnCorner to = g_array_index(outline, TarnCorner, (side + 1) % corners);
    return (TarnCorner){(from.x + to.x) / 2, (from.y + to.y) / 2};
}

static void begin_hold(Drafter *self, Hold hold, GVariant *row, int corner)
{
    g_clear_pointer(&self->grabbed, g_array_unref);
    self->grabbed = tarn_area_corners(row);
    self->hold = hold;
    select_row(self, row, corner);
}

/* A corner of the selected area, or the middle of a side, which becomes one. */
static bool grab_corner(Drafter *self, const ToolPointer *pointer)
{
    GVariant *row = selected_row(self);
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
        TarnCorner middle = middle_of_side(outline, corners->len, i);
        if (!is_near(pointer, middle))
            continue;
        g_array_insert_val(corners, i + 1, middle);
        put_row(self, tarn_area_with_corners(row, corners), _("Add a corner"));
        begin_hold(self, HOLD_CORNER, selected_row(self), (int)i + 1);
        return true;
    }
    return false;
}

static bool grab_area(Drafter *self, const ToolPointer *pointer)
{
    g_autoptr(TarnShapes) areas = tarn_areas_trace(rows_of(self));
    for (guint i = areas->features->len; pointer->on_ground && i-- > 0;) {
        const TarnFeature *area = tarn_shapes_feature(areas, i);
        if (!tarn_area_contains(areas, area, pointer->ground[0], pointer->ground[1]))
            continue;
        g_free(self->selected);
        self->selected = g_strdup(area->id);
        begin_hold(self, HOLD_AREA, selected_row(self), -1);
        return true;
    }
    return false;
}

static void move_held(Drafter *self, const ToolPointer *pointer)
{
    GVariant *row = selected_row(self);
    g_autoptr(GArray) corners = g_array_copy(self->grabbed);
    for (guint i = 0; i < corners->len; i++)
        if (self->hold == HOLD_AREA || (int)i == self->corner) {
            g_array_index(corners, TarnCorner, i).x += pointer->ground[0] - self->from_m[0];
            g_array_index(corners, TarnCorner, i).y += pointer->ground[1] - self->from_m[1];
        }
    if (row)
        put_row(self, tarn_area_with_corners(row, corners),
                self->hold == HOLD_AREA ? _("Move an area") : _("Move a corner"));
}

static void remove_selected(Drafter *self)
{
    GVariant *row = selected_row(self);
    g_autoptr(GArray) corners = row ? tarn_area_corners(row) : NULL;
    if (self->drawn->len)
        g_array_set_size(self->drawn, self->drawn->len - 1);
    else if (row && corners->len > 3 && (guint)self->corner < corners->len)
        put_row(self,
                tarn_area_with_corners(row, g_array_remove_index(corners, (guint)self->corner)),
                _("Delete a corner"));
    else if (row)
        put_row(self, NULL, _("Delete an area"));
    self->corner = -1;
    refresh(self);
}

/* Input. */

static void hover(Tool *tool, const ToolPointer *pointer)
{
    Drafter *self = (Drafter *)tool;
    memcpy(self->pointer_m, pointer->ground, sizeof self->pointer_m);
    self->on_ground = pointer->on_ground;
    if (self->drawn->len)
        tarn_tool_redraw(tool);
}

static bool press(Tool *tool, const ToolPointer *pointer)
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

static void drag(Tool *tool, const ToolPointer *pointer)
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

static void release(Tool *tool, const ToolPointer *pointer)
{
    Drafter *self = (Drafter *)tool;
    if (self->freehand) {
        tarn_corners_simplify(self->drawn, stray_pixels / pane_pixels_per_m(pointer->pane));
        close_outline(self);
    }
    self->hold = HOLD_NOTHING;
}

static void let_go(Tool *tool)
{
    Drafter *self = (Drafter *)tool;
    if (self->hold == HOLD_PEN)
        g_array_set_size(self->drawn, 0);
    self->hold = HOLD_NOTHING;
    self->freehand = false;
}

static bool click(Tool *tool, const ToolPointer *pointer)
{
    select_row((Drafter *)tool, NULL, -1);
    return true;
}

static void choose_mode(Drafter *self, bool moving)
{
    self->moving = moving;
    g_array_set_size(self->drawn, 0);
    tarn_tool_take_pointer(&self->tool);
    refresh(self);
}

static bool key(Tool *tool, guint key, GdkModifierType modifiers)
{
    Drafter *self = (Drafter *)tool;
    if (modifiers || self->hold)
        return false;
    if (key == GDK_KEY_n || key == GDK_KEY_v)
        choose_mode(self, key == GDK_KEY_v);
    else if (key == GDK_KEY_Escape && tool->viewport->tool == TOOL_ORBIT)
        choose_mode(self, !self->drawn->len);
    else if (key == GDK_KEY_Return)
        close_outline(self);
    else if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace || key == GDK_KEY_x)
        remove_selected(self);
    else
        return false;
    return true;
}

/* Marks. */

static void draw_outline(const Pane *pane, cairo_t *cr, const GArray *outline, bool closed,
                         uint32_t colour)
{
    tarn_trace_corners(pane, cr, (TarnCorner *)(void *)outline->data, outline->len, closed);
    tarn_stroke_clearly(cr, colour);
}

static void draw_area(const Drafter *self, const Pane *pane, cairo_t *cr, GVariant *row,
                      bool selected)
{
    g_autoptr(GArray) outline = tarn_area_outline(row);
    g_autoptr(GArray) corners = tarn_area_corners(row);
    draw_outline(pane, cr, outline, true, selected ? TARN_AMBER : TARN_INK);
    for (guint i = 0; selected && i < corners->len; i++) {
        tarn_draw_dot(pane, cr, middle_of_side(outline, corners->len, i), 2, TARN_INK);
        tarn_draw_dot(pane, cr, g_array_index(corners, TarnCorner, i), 4,
                      (int)i == self->corner ? TARN_ACCENT : TARN_AMBER);
    }
}

static void draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    const Drafter *self = (Drafter *)tool;
    size_t selected = selected_index(self);
    for (size_t i = 0; i < tarn_value_length(rows_of(self)); i++)
        draw_area(self, pane, cr, tarn_list_get(rows_of(self), i), i == selected);
    g_autoptr(GArray) drawn = g_array_copy(self->drawn);
    if (drawn->len && self->on_ground && !self->freehand)
        g_array_append_vals(drawn, &(TarnCorner){self->pointer_m[0], self->pointer_m[1]}, 1);
    draw_outline(pane, cr, drawn, false, TARN_AMBER);
    for (guint i = 0; i < self->drawn->len && !self->freehand; i++)
        tarn_draw_dot(pane, cr, g_array_index(self->drawn, TarnCorner, i), i ? 4 : 5.5, TARN_AMBER);
}

/* The bar. */

static const char *hint_of(const Drafter *self)
{
    if (self->drawn->len)
        return _("Click the next corner. The first one or Enter closes the area; Esc drops it.");
    return self->moving ? _("Drag an area or a corner. Drag the dot on a side to add a corner.")
                        : _("Click an area's corners, or drag a loop round it.");
}

static void refresh(Drafter *self)
{
    const ToolBar *bar = self->tool.bar;
    tarn_tool_redraw(&self->tool);
    if (!bar || !tarn_tool_node(&self->tool))
        return;
    tarn_bar_show(bar, self->moving ? MOVE : DRAW, hint_of(self));
    gtk_widget_set_sensitive(bar->buttons->pdata[DELETE], selected_row(self) != NULL);
    gtk_widget_set_visible(self->settings, selected_row(self) != NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(self->fields); i++)
        tarn_field_refresh(self->fields[i]);
}

static GVariant *get_cell(const TarnParamField *field)
{
    const TarnNode *node = tarn_tool_node(field->owner);
    GVariant *row = node && node->id == field->id ? selected_row(field->owner) : NULL;
    return row ? tarn_table_cell(field->param, row) : NULL;
}

static void set_cell(TarnParamField *field, GVariant *value)
{
    put_row(field->owner, tarn_object_with(selected_row(field->owner), field->param->key, value),
            _("Change an area"));
}

static void on_clicked(Tool *tool, guint number)
{
    if (number == DELETE)
        remove_selected((Drafter *)tool);
    else
        choose_mode((Drafter *)tool, number == MOVE);
}

static void add_settings(Drafter *self, const TarnNode *node)
{
    const TarnScene *scene = self->tool.session->scene;
    self->settings = tarn_row(6, gtk_separator_new(GTK_ORIENTATION_VERTICAL), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(self->fields); i++) {
        const TarnParam *column = &tarn_area_columns[TARN_AREA_VALUE + i];
        bool height = i == 0 && is_on_heights(self);
        self->fields[i] = tarn_field_new((TarnParamField){
            self->tool.session, node->id, column, .get = get_cell, .set = set_cell, .owner = self});
        GtkWidget *control = self->fields[i]->widget;
        if (column->type == TARN_PARAM_NUMBER)
            gtk_widget_set_size_request(control, 110, -1);
        if (height)
            tarn_slider_set_span(self->fields[i]->controls[0], scene ? scene->height->low - 50 : 0,
                                 scene ? scene->height->high + 50 : 3000);
        tarn_append(
            self->settings,
            tarn_named(gtk_label_new(height ? _("Height") : _(column->label)), _(column->help)));
        tarn_append(self->settings, control);
    }
}

static GtkWidget *bar_new(Tool *tool, const TarnNode *node)
{
    Drafter *self = (Drafter *)tool;
    ToolBar *bar = tarn_bar_new(tool, DELETE, on_clicked);
    tarn_bar_add_button(bar, N_("Draw"), _("Draw areas (N)"));
    tarn_bar_add_button(bar, N_("Move"), _("Select and move (V)"));
    tarn_bar_add_button(bar, N_("Delete"), _("Delete the selected corner or area (Delete)"));
    add_settings(self, node);
    tarn_append(bar->row, self->settings);
    tarn_session_listen_while(tool->session, "graph-changed", refresh, self, bar->widget);
    self->moving = tarn_value_length(rows_of(self)) > 0;
    g_array_set_size(self->drawn, 0);
    select_row(self, NULL, -1);
    return bar->widget;
}

static void init(Tool *tool)
{
    ((Drafter *)tool)->drawn = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
}

static void clear(Tool *tool)
{
    Drafter *self = (Drafter *)tool;

    g_clear_pointer(&self->grabbed, g_array_unref);
    g_array_unref(self->drawn);
    g_free(self->selected);
}

const TarnNodeTool tarn_areas_tool = {
    tarn_node_has_drawn_areas,
    sizeof(Drafter),
    init,
    clear,
    .bar = bar_new,
    .press = press,
    .drag = drag,
    .release = release,
    .let_go = let_go,
    .click = click,
    .hover = hover,
    .key = key,
    .draw = draw,
    .draws_shapes = true,
};
