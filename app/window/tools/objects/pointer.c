/* A click places or selects. A drag on the selection or its handles edits it; any other drag is
 * left to the camera. */
#include "app/window/tools/objects/placer.h"

enum { PLACED_PIXELS = 90, STILL_PIXELS = 3 };

static void toggle(Placer *self, const TarnObject *object)
{
    if (object && !g_hash_table_remove(self->selection, object->id))
        g_hash_table_add(self->selection, g_strdup(object->id));
}

bool placer_press(Tool *tool, const ToolPointer *pointer)
{
    Placer *self = (Placer *)tool;
    if (!placer_sync(self))
        return false;
    self->pressed = self->pointer = *pointer;
    self->dragged = false;
    if (pointer->modifiers & GDK_CONTROL_MASK)
        self->held = HOLD_SELECTING;
    else if (pointer->modifiers & GDK_SHIFT_MASK)
        self->held = HOLD_NONE;
    else if (self->mode == PLACER_CAPTURE)
        self->held = pointer->on_ground && !self->capturing ? HOLD_CAPTURING : HOLD_NONE;
    else
        self->held = placer_find_hold(self, pointer, &self->gizmo);
    g_clear_pointer(&self->start, tarn_objects_unref);
    self->start = tarn_objects_of(tarn_session_active(tool->session));
    return self->held != HOLD_NONE;
}

/* The metres east and north that lie between two pixels, near the pivot and at its height. */
static Vector metres_between(const Gizmo *gizmo, const double *from, const double *to)
{
    const double *east = gizmo->steps[0];
    const double *north = gizmo->steps[1];
    double x = to[0] - from[0];
    double y = to[1] - from[1];
    double area = east[0] * north[1] - east[1] * north[0];
    return fabs(area) > 1e-18
               ? vector((x * north[1] - y * north[0]) / area, (y * east[0] - x * east[1]) / area, 0)
               : vector(0, 0, 0);
}

static Vector shift_of(const Placer *self, bool straight)
{
    Vector shift = self->pressed.on_ground
                       ? vector_minus(VECTOR(self->pointer.ground), VECTOR(self->pressed.ground))
                       : metres_between(&self->gizmo, self->pressed.pixel, self->pointer.pixel);
    shift.z = 0;
    if (straight)
        shift.v[fabs(shift.x) > fabs(shift.y)] = 0;
    return shift;
}

static double turn_of(const Placer *self, bool stepped)
{
    const double *middle = self->gizmo.knobs[HOLD_MOVE];
    Vector from = metres_between(&self->gizmo, middle, self->pressed.pixel);
    Vector to = metres_between(&self->gizmo, middle, self->pointer.pixel);
    double step_deg = stepped ? 15 : 0.5;
    return round((atan2(to.x, to.y) - atan2(from.x, from.y)) * 180 / G_PI / step_deg) * step_deg;
}

/* How much further out along its arm the knob is now. */
static double growth_of(const Placer *self)
{
    const double *middle = self->gizmo.knobs[HOLD_MOVE];
    const double *knob = self->gizmo.knobs[self->held];
    double along = 0;
    double squared = 0;
    for (int axis = 0; axis < 2; axis++) {
        double arm = knob[axis] - middle[axis];
        along += (self->pointer.pixel[axis] - self->pressed.pixel[axis]) * arm;
        squared += arm * arm;
    }
    return MAX(1 + along / squared, 0.02);
}

static void move_selection(Placer *self)
{
    bool snaps = self->pointer.modifiers & GDK_SHIFT_MASK;
    TarnObjectMove move = {self->gizmo.pivot, .assets = placer_assets(self)};
    TarnGround ground;
    const char *label = _("Scale objects");
    if (self->held == HOLD_MOVE) {
        label = _("Move objects");
        move.shift = shift_of(self, snaps);
        move.ground = self->floats ? NULL : placer_ground(self, &ground);
    } else if (self->held == HOLD_RAISE) {
        label = _("Raise objects");
        move.shift.z = (self->pressed.pixel[1] - self->pointer.pixel[1]) / self->gizmo.pixels_per_m;
    } else if (self->held == HOLD_TURN) {
        label = _("Turn objects");
        move.turn_deg = turn_of(self, snaps);
    } else if (self->held == HOLD_SCALE) {
        move.scale = growth_of(self);
    } else {
        move.stretch[self->held - HOLD_WIDTH] = growth_of(self);
    }
    TarnEdit edit = tarn_session_edit(self->tool.session, label);
    tarn_edit_move_objects(edit.graph, self->node, self->start, self->selection, &move,
                           &edit.error);
    placer_finish(self, &edit);
}

static void stretch_box(Placer *self)
{
    const ToolPointer *now = &self->pointer;
    vec3 ground = {(float)now->ground[0], (float)now->ground[1]};
    vec3 picked;
    if (pane_to_ground(now->pane, now->pixel[0], now->pixel[1], picked))
        glm_vec3_copy(picked, ground);
    self->box = tarn_box_union(tarn_box_around(self->pressed.ground[0], self->pressed.ground[1], 0),
                               tarn_box_around(ground[0], ground[1], 0));
}

void placer_drag(Tool *tool, const ToolPointer *pointer)
{
    Placer *self = (Placer *)tool;
    if (!placer_sync(self) || !self->held)
        return;
    self->pointer = *pointer;
    self->dragged |= hypot(pointer->pixel[0] - self->pressed.pixel[0],
                           pointer->pixel[1] - self->pressed.pixel[1]) > STILL_PIXELS;
    if (self->dragged && self->held == HOLD_CAPTURING)
        stretch_box(self);
    else if (self->dragged && self->held != HOLD_SELECTING)
        move_selection(self);
    tarn_tool_redraw(tool);
}

static void select_box(Placer *self)
{
    if (!(self->pressed.modifiers & GDK_SHIFT_MASK))
        g_hash_table_remove_all(self->selection);
    for (guint i = 0; i < self->objects->count; i++) {
        const TarnObject *object = &self->objects->rows[i];
        if (tarn_pointers_enclose(&self->pressed, &self->pointer, placer_place_of(self, object).v))
            g_hash_table_add(self->selection, g_strdup(object->id));
    }
    self->mode = self->mode == PLACER_PLACE ? PLACER_SELECT : self->mode;
}

void placer_let_go(Tool *tool)
{
    ((Placer *)tool)->held = HOLD_NONE;
}

void placer_release(Tool *tool, const ToolPointer *pointer)
{
    Placer *self = (Placer *)tool;
    placer_drag(tool, pointer);
    Hold held = self->held;
    self->held = HOLD_NONE;
    if (held == HOLD_SELECTING && self->dragged)
        select_box(self);
    else if (held == HOLD_CAPTURING && self->dragged)
        placer_capture(self);
    else if (!self->dragged && (held == HOLD_SELECTING || held == HOLD_MOVE))
        placer_click(tool, &self->pressed);
    placer_changed(self);
}

/* A shape or a picture has no size of its own, so it gets one that suits the view. */
static GVariant *cells_to_place(const Placer *self, const ToolPointer *pointer)
{
    const char *file = tarn_object_text(self->chosen, "asset");
    GVariant *cells = g_variant_ref(self->chosen);
    if (tarn_object_get(cells, "prefab") || (file && tarn_asset_file_is_mesh(file)))
        return cells;
    double size_m = PLACED_PIXELS * (file ? 2 : 1) / pane_pixels_per_m(pointer->pane);
    double unit_m = pow(10, floor(log10(size_m)));
    tarn_cells_put(&cells, tarn_column_find(tarn_object_columns, "scale"),
                   tarn_value_number(CLAMP(round(size_m / unit_m) * unit_m, 1, 1e6)));
    tarn_cells_put(&cells, tarn_column_find(tarn_object_columns, "stretch_z"),
                   tarn_value_number(file ? 0.2 : 0.35));
    return cells;
}

static void place(Placer *self, const ToolPointer *pointer)
{
    g_autoptr(GVariant) cells = cells_to_place(self, pointer);
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Place an object"));
    Vector origin = self->origin;
    if (tarn_node_is_asset(tarn_session_active(self->tool.session)) && !self->objects->count &&
        origin.z == 0) {
        /* A new asset comes to where its first part is put. */
        origin =
            vector(round(pointer->ground[0]), round(pointer->ground[1]), round(pointer->ground[2]));
        tarn_edit_show_asset_at(edit.graph, self->node, origin);
    }
    tarn_edit_add_object(edit.graph, self->node, cells,
                         vector_minus(VECTOR(pointer->ground), origin), self->selection,
                         &edit.error);
    placer_finish(self, &edit);
}

bool placer_click(Tool *tool, const ToolPointer *pointer)
{
    Placer *self = (Placer *)tool;
    if (!placer_sync(self))
        return false;
    bool adds = pointer->modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
    if (self->mode == PLACER_PLACE && !adds) {
        if (pointer->on_ground)
            place(self, pointer);
        return true;
    }
    if (!adds)
        g_hash_table_remove_all(self->selection);
    toggle(self, placer_pick(self, pointer, false));
    placer_changed(self);
    return true;
}

void placer_hover(Tool *tool, const ToolPointer *pointer)
{
    Placer *self = (Placer *)tool;
    Gizmo gizmo;
    Hold hovered = placer_sync(self) ? placer_find_hold(self, pointer, &gizmo) : HOLD_NONE;
    if (self->held || hovered == self->hovered)
        return;
    self->hovered = hovered;
    placer_bar_refresh(self);
    tarn_tool_redraw(tool);
}
