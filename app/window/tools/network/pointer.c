/* What the pointer does to a network. A drag on empty ground is left to move the view. */
#include "app/window/tools/network/editor.h"

static bool is_selected(const Editor *self, TarnNetworkTable table, guint row)
{
    return tarn_selection_has(&self->selection, self->network, table, row);
}

static void select_segment(Editor *self, guint segment, bool selected)
{
    tarn_selection_set(&self->selection, self->network, TARN_SEGMENTS, segment, selected);
    for (guint side = 0; selected && side < 2; side++)
        tarn_selection_set(&self->selection, self->network, TARN_POINTS,
                           tarn_end_point(self->network, 2 * segment + side), true);
}

static void choose_point(Editor *self, guint point, GdkModifierType modifiers)
{
    guint anchor = tarn_network_find(self->network, TARN_POINTS, self->anchor);
    bool was = is_selected(self, TARN_POINTS, point);
    if (!modifiers && !was)
        tarn_selection_empty(&self->selection);
    if (modifiers & GDK_SHIFT_MASK && anchor != TARN_NONE)
        tarn_selection_add_run(&self->selection, self->network, anchor, point);
    bool drops = was && modifiers & GDK_CONTROL_MASK;
    tarn_selection_set(&self->selection, self->network, TARN_POINTS, point, !drops);
    for (guint i = 0; drops && i < tarn_point_degree(self->network, point); i++)
        select_segment(self, tarn_point_end(self->network, point, i) / 2, false);
    g_free(self->anchor);
    self->anchor = drops ? NULL : g_strdup(self->network->points[point].row.id);
}

static void choose_held(Editor *self, GdkModifierType modifiers)
{
    guint row = self->held.row;
    if (self->held.kind == GRIP_POINT) {
        choose_point(self, row, modifiers);
    } else if (self->held.kind == GRIP_SEGMENT) {
        bool was = is_selected(self, TARN_SEGMENTS, row);
        if (!modifiers && !was)
            editor_select_point(self, self->network, TARN_NONE);
        select_segment(self, row, !(was && modifiers & GDK_CONTROL_MASK));
    }
}

static GdkModifierType modifiers_of(const ToolPointer *pointer)
{
    return pointer->modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
}

static void look_at(Editor *self, const ToolPointer *pointer)
{
    self->pointer = *pointer;
    if (!pointer->on_ground ||
        hypot(pointer->ground[0] - self->focus_m[0], pointer->ground[1] - self->focus_m[1]) <
            self->shown_radius_m / 4)
        return;
    self->focus_m[0] = pointer->ground[0];
    self->focus_m[1] = pointer->ground[1];
    g_clear_pointer(&self->shown, g_array_unref);
    tarn_tool_redraw(&self->tool);
}

void editor_hover(Tool *tool, const ToolPointer *pointer)
{
    Editor *self = (Editor *)tool;
    if (!editor_sync(self))
        return;
    look_at(self, pointer);
    Grip was = self->hovered;
    self->hovered = editor_grip(self, pointer);
    if (self->mode == MODE_DRAW || was.kind != self->hovered.kind || was.row != self->hovered.row)
        tarn_tool_redraw(tool);
}

static void insert_point(Editor *self)
{
    TarnGround ground;
    TarnNetwork *network = tarn_network_ref(self->network);
    guint point = tarn_network_insert(&network, self->held.row, self->held.t,
                                      tarn_tool_ground(&self->tool, &ground));
    editor_select_point(self, network, point);
    self->held.kind = GRIP_POINT;
    self->held.row = point;
    editor_commit(self, network, _("Insert a point"));
}

bool editor_press(Tool *tool, const ToolPointer *pointer)
{
    Editor *self = (Editor *)tool;
    if (!editor_sync(self))
        return false;
    look_at(self, pointer);
    self->pressed = *pointer;
    self->held = editor_grip(self, pointer);
    self->dragged = false;
    self->boxing = !self->held.kind && modifiers_of(pointer) == GDK_CONTROL_MASK;
    bool turning = self->mode == MODE_ROTATE && !modifiers_of(pointer) &&
                   g_hash_table_size(self->selection.ids[TARN_POINTS]);
    if (!self->held.kind && !self->boxing && !turning)
        return false;
    if (self->mode != MODE_DRAW && self->held.kind == GRIP_SEGMENT && pointer->twice)
        insert_point(self);
    else if (self->mode != MODE_DRAW)
        choose_held(self, modifiers_of(pointer));
    g_clear_pointer(&self->start, tarn_network_unref);
    self->start = tarn_network_ref(self->network);
    editor_changed(self);
    return true;
}

/* Under the pointer, on the level of what is held. */
static void on_level(const Editor *self, const ToolPointer *pointer, double place[2])
{
    const float *eye = self->tool.viewport->camera.eye;
    vec3 ray;
    pane_ray(pointer->pane, pointer->pixel[0], pointer->pixel[1], ray);
    double along = (self->held.place[2] - eye[2]) / ray[2];
    bool meets = !pointer->pane->flat && self->held.kind && along > 0 && along < 1e6;
    for (int axis = 0; axis < 2; axis++)
        place[axis] = meets ? eye[axis] + ray[axis] * along : pointer->ground[axis];
}

/* What lies on the ground in plain view slides over it; but not a ridge, which would climb itself.
 */
static bool slides_on_ground(const Editor *self)
{
    const Grip *held = &self->held;
    const double *pressed = self->pressed.ground;
    return held->kind <= GRIP_SEGMENT && self->pressed.on_ground &&
           !(held->kind == GRIP_POINT && self->start->points[held->row].own_height) &&
           tarn_node_number(tarn_session_active(self->tool.session), "raise_m") == 0 &&
           hypot(pressed[0] - held->place[0], pressed[1] - held->place[1]) <
               60 / pane_pixels_per_m(self->pressed.pane);
}

static void find_offset(const Editor *self, const ToolPointer *pointer, double offset_m[2])
{
    double from[2] = {self->pressed.ground[0], self->pressed.ground[1]};
    double to[2];
    vec3 hit;
    if (slides_on_ground(self) &&
        pane_to_ground(pointer->pane, pointer->pixel[0], pointer->pixel[1], hit)) {
        to[0] = hit[0];
        to[1] = hit[1];
    } else {
        on_level(self, &self->pressed, from);
        on_level(self, pointer, to);
    }
    offset_m[0] = to[0] - from[0];
    offset_m[1] = to[1] - from[1];
}

/* In proportion, since from afar the handles stand farther out than the edges. */
static void widen(Editor *self, TarnNetwork **network, const double offset_m[2])
{
    const TarnPoint *point = &self->start->points[self->held.row];
    double out[] = {self->held.place[0] - point->at[0], self->held.place[1] - point->at[1]};
    double scale =
        1 + (offset_m[0] * out[0] + offset_m[1] * out[1]) / (out[0] * out[0] + out[1] * out[1]);
    double width_m = round(MAX(point->width_m, 1) * scale * 10) / 10;
    tarn_network_set(network, &self->selection, TARN_POINTS, "width_m",
                     tarn_value_number(CLAMP(width_m, 0, 1e4)), NULL);
}

static double rise_m(const Editor *self, const ToolPointer *pointer)
{
    const double *place = self->held.place;
    double pixels[2][2] = {{0}};
    pane_from_space(pointer->pane, place, pixels[0]);
    pane_from_space(pointer->pane, (double[]){place[0], place[1], place[2] + 1}, pixels[1]);
    return (self->pressed.pixel[1] - pointer->pixel[1]) / MAX(pixels[0][1] - pixels[1][1], 2);
}

static double turn_deg(const Editor *self, const ToolPointer *pointer)
{
    double middle[2];
    double from[2];
    double to[2];
    tarn_network_middle(self->start, &self->selection, middle);
    on_level(self, &self->pressed, from);
    on_level(self, pointer, to);
    bool on_middle = self->held.kind == GRIP_POINT && editor_only_point(self) != TARN_NONE;
    double from_deg = on_middle
                          ? tarn_point_direction_deg(self->start, self->held.row)
                          : tarn_bearing_deg((double[]){from[0] - middle[0], from[1] - middle[1]});
    return tarn_bearing_deg((double[]){to[0] - middle[0], to[1] - middle[1]}) - from_deg;
}

/* Returns the name of the edit. */
static const char *apply_drag(Editor *self, const ToolPointer *pointer, TarnNetwork **network)
{
    double by_m[3] = {0};
    find_offset(self, pointer, by_m);
    if (self->held.kind == GRIP_HANDLE) {
        double tip[] = {self->held.place[0] + by_m[0], self->held.place[1] + by_m[1]};
        tarn_network_pull(network, self->held.row, tip, pointer->modifiers & GDK_CONTROL_MASK);
        return _("Move a handle");
    }
    if (self->held.kind == GRIP_WIDTH) {
        widen(self, network, by_m);
        return _("Change the width");
    }
    if (self->mode == MODE_ROTATE) {
        tarn_network_rotate(network, &self->selection, turn_deg(self, pointer));
        return _("Rotate points");
    }
    if (self->mode == MODE_RAISE) {
        tarn_network_move(network, &self->selection, (double[]){0, 0, rise_m(self, pointer)});
        return _("Raise points");
    }
    tarn_network_move(network, &self->selection, by_m);
    return _("Move points");
}

static bool can_weld(const Editor *self)
{
    return self->held.kind == GRIP_POINT && self->mode <= MODE_MOVE &&
           editor_only_point(self) == self->held.row;
}

void editor_drag(Tool *tool, const ToolPointer *pointer)
{
    Editor *self = (Editor *)tool;
    if (!editor_sync(self) || !self->start)
        return;
    if (!self->dragged && self->mode == MODE_DRAW && !self->boxing)
        choose_held(self, 0);
    self->dragged = true;
    look_at(self, pointer);
    if (self->boxing) {
        tarn_tool_redraw(tool);
        return;
    }
    TarnNetwork *network = tarn_network_ref(self->start);
    const char *label = apply_drag(self, pointer, &network);
    editor_commit(self, network, label);
    self->hovered = can_weld(self) ? editor_grip_point(self, pointer, self->held.row) : (Grip){0};
}

static void select_box(Editor *self, const ToolPointer *pointer)
{
    for (guint i = 0; i < self->network->point_count; i++) {
        double place[3];
        editor_point_place(self, i, place);
        if (tarn_pointers_enclose(&self->pressed, pointer, place))
            tarn_selection_set(&self->selection, self->network, TARN_POINTS, i, true);
    }
    tarn_selection_add_between(&self->selection, self->network);
    self->mode = MAX(self->mode, MODE_MOVE);
}

static void weld(Editor *self, guint onto)
{
    TarnNetwork *network = tarn_network_ref(self->start);
    editor_select_point(self, network, onto);
    tarn_network_weld(&network, self->held.row, onto);
    editor_commit(self, network, _("Join two points"));
}

/* Drawing goes on from the one selected point. It starts or ends at what is clicked. */
static void draw_to_held(Editor *self)
{
    guint pen = editor_only_point(self);
    if (self->held.kind == GRIP_SEGMENT)
        insert_point(self);
    guint point = self->held.row;
    editor_select_point(self, self->network, pen == TARN_NONE ? point : TARN_NONE);
    TarnNetwork *network = tarn_network_ref(self->network);
    if (pen != TARN_NONE)
        tarn_network_join(&network, pen, point);
    editor_commit(self, network, _("Draw a path"));
}

void editor_release(Tool *tool, const ToolPointer *pointer)
{
    Editor *self = (Editor *)tool;
    if (!editor_sync(self) || !self->start)
        return;
    if (self->boxing)
        select_box(self, pointer);
    else if (self->dragged && self->hovered.kind == GRIP_POINT)
        weld(self, self->hovered.row);
    else if (!self->dragged && self->mode == MODE_DRAW)
        draw_to_held(self);
    else if (!self->dragged && !modifiers_of(&self->pressed) && self->held.kind <= GRIP_SEGMENT) {
        editor_select_point(self, self->network, TARN_NONE);
        choose_held(self, 0);
    }
    editor_let_go(tool);
}

void editor_let_go(Tool *tool)
{
    Editor *self = (Editor *)tool;
    g_clear_pointer(&self->start, tarn_network_unref);
    self->boxing = self->dragged = false;
    editor_changed(self);
}

bool editor_click(Tool *tool, const ToolPointer *pointer)
{
    Editor *self = (Editor *)tool;
    if (!editor_sync(self) || modifiers_of(pointer))
        return false;
    if (self->mode != MODE_DRAW || !pointer->on_ground) {
        editor_select_point(self, self->network, TARN_NONE);
        editor_changed(self);
        return true;
    }
    TarnNetwork *network = tarn_network_ref(self->network);
    guint point = tarn_network_add(&network, pointer->ground, editor_only_point(self));
    editor_select_point(self, network, point);
    editor_commit(self, network, _("Draw a path"));
    return true;
}
