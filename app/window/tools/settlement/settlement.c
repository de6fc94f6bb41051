/* What the pointer and the keys do to a settlement. */
#include "app/window/tools/settlement/settlement.h"

#include "core/geometry/bezier.h"
#include "nodes/settlements/network.h"

static const double grip_pixels = 10;

static bool serves(const TarnNode *node)
{
    return g_str_equal(node->type_key, "settlement");
}

void town_tool_follow(TownTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if ((node ? node->id : NULL) == self->node)
        return;
    self->node = node ? node->id : NULL;
    self->picked = NULL;
    self->mode = MODE_BUILDINGS;
    g_array_set_size(self->sketch, 0);
}

static void init(Tool *tool)
{
    TownTool *self = (TownTool *)tool;
    self->sketch = town_line_new();
    self->class = RANK_STREET;
    self->pattern =
        (guint)tarn_param_choice_index(&(TarnParam){.choices = tarn_town_patterns}, "grid");
    tarn_session_listen(tool->session, "selection-changed", town_tool_follow, self);
}

static void clear(Tool *tool)
{
    TownTool *self = (TownTool *)tool;
    g_array_unref(self->sketch);
    g_clear_weak_pointer(&self->panel);
}

bool town_tool_building(const TownTool *self, TownBuilding *building)
{
    return tarn_town_find_building(tarn_tool_node(&self->tool),
                                   tarn_tool_shapes(&self->tool, "buildings"), self->picked,
                                   building);
}

void town_tool_pick(TownTool *self, const char *id)
{
    self->picked = g_intern_string(id);
    town_tool_refresh(self);
    tarn_tool_redraw(&self->tool);
}

void town_tool_place(TownTool *self, const char *label, TownBuilding *building)
{
    TarnEdit edit = tarn_session_edit(self->tool.session, label);
    tarn_town_edit_place(edit.graph, self->node, building, &edit.error);
    if (tarn_edit_finish(&edit))
        town_tool_pick(self, building->id);
}

void town_tool_turn(TownTool *self, double degrees)
{
    TownBuilding building;
    if (!town_tool_building(self, &building))
        return;
    building.footprint.along = xy_turn(building.footprint.along, -degrees * G_PI / 180);
    town_tool_place(self, _("Turn a building"), &building);
}

void town_tool_delete(TownTool *self)
{
    TownBuilding building;
    if (!town_tool_building(self, &building))
        return;
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Delete a building"));
    tarn_town_edit_delete(edit.graph, self->node, &building, &edit.error);
    tarn_edit_finish(&edit);
}

void town_tool_toggle_pin(TownTool *self)
{
    TownBuilding building;
    if (tarn_town_is_pinned(tarn_tool_node(&self->tool), self->picked)) {
        TarnEdit edit = tarn_session_edit(self->tool.session, _("Release a building"));
        tarn_town_edit_remove_row(edit.graph, self->node, "edits", self->picked, &edit.error);
        tarn_edit_finish(&edit);
    } else if (town_tool_building(self, &building)) {
        town_tool_place(self, _("Pin a building"), &building);
    }
}

Xy town_turn_grip(const TownBuilding *building)
{
    const TownOblong *footprint = &building->footprint;
    return xy_step(footprint->centre, xy_left(footprint->along), -footprint->depth_m / 2 - 7);
}

static Xy place_of(const ToolPointer *pointer)
{
    return (Xy){round(pointer->ground[0] * 10) / 10, round(pointer->ground[1] * 10) / 10};
}

static bool is_over(const ToolPointer *pointer, Xy place)
{
    return tarn_pixels_to_ground(pointer, place.x, place.y) < grip_pixels;
}

static void find_ray(const ToolPointer *pointer, double direction[3])
{
    vec3 ray = {0, 0, -1};
    if (!pointer->pane->flat)
        pane_ray(pointer->pane, pointer->pixel[0], pointer->pixel[1], ray);
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = ray[axis];
}

static const TarnFeature *building_under(const TownTool *self, const ToolPointer *pointer)
{
    const TarnShapes *buildings = tarn_tool_shapes(&self->tool, "buildings");
    double ray[3];
    find_ray(pointer, ray);
    return buildings ? tarn_town_pick_building(buildings, pointer->ground, ray) : NULL;
}

static bool street_under(const TownTool *self, const ToolPointer *pointer, Xy *place)
{
    const TarnShapes *streets = tarn_tool_shapes(&self->tool, "streets");
    TarnNearest nearest;
    if (!streets ||
        !tarn_paths_nearest(streets, pointer->ground[0], pointer->ground[1],
                            MAX(grip_pixels / pane_pixels_per_m(pointer->pane), 6), &nearest))
        return false;
    *place = (Xy){nearest.station.at[0], nearest.station.at[1]};
    return true;
}

static bool grip_under(TownTool *self, const ToolPointer *pointer)
{
    g_autoptr(GArray) grips = tarn_town_grips(tarn_tool_node(&self->tool));
    for (guint i = 0; i < grips->len; i++)
        if (is_over(pointer, g_array_index(grips, TownGrip, i).at)) {
            self->grip = g_array_index(grips, TownGrip, i);
            return true;
        }
    return false;
}

/* Only the picked building can be dragged, so that the view still turns in a crowded town. */
static TownHold take_hold(TownTool *self, const ToolPointer *pointer)
{
    if (self->mode == MODE_BUILDINGS && town_tool_building(self, &self->held)) {
        double ray[3];
        find_ray(pointer, ray);
        self->moved = self->held;
        if (tarn_town_ray_meets_m(&self->held, pointer->ground, ray) >= 0)
            return HOLD_BUILDING;
        return is_over(pointer, town_turn_grip(&self->held)) ? HOLD_TURN : HOLD_NOTHING;
    }
    bool areas = self->mode == MODE_DISTRICT || self->mode == MODE_KEEP_OUT;
    if ((self->mode == MODE_MOVE || areas) && !self->sketch->len && grip_under(self, pointer) &&
        (self->grip.closed || !areas))
        return HOLD_GRIP;
    return self->mode == MODE_MOVE && street_under(self, pointer, &self->grip.at) ? HOLD_STREET
                                                                                  : HOLD_NOTHING;
}

static bool press(Tool *tool, const ToolPointer *pointer)
{
    TownTool *self = (TownTool *)tool;
    self->grabbed = self->pointer = place_of(pointer);
    self->dragged = false;
    self->hold = pointer->on_ground && !tarn_node_is_locked(tarn_tool_node(&self->tool))
                     ? take_hold(self, pointer)
                     : HOLD_NOTHING;
    return self->hold != HOLD_NOTHING;
}

static void drag_building(TownTool *self, const ToolPointer *pointer)
{
    const TarnShapes *streets = tarn_tool_shapes(&self->tool, "streets");
    TownOblong *footprint = &self->moved.footprint;
    *footprint = self->held.footprint;
    if (self->hold == HOLD_TURN) {
        footprint->along = xy_left(xy_toward(footprint->centre, self->pointer));
    } else {
        footprint->centre = xy_step(footprint->centre, xy_sub(self->pointer, self->grabbed), 1);
        if (streets && !(pointer->modifiers & GDK_SHIFT_MASK))
            tarn_town_face_street(streets, footprint);
    }
    town_tool_place(self, self->hold == HOLD_TURN ? _("Turn a building") : _("Move a building"),
                    &self->moved);
}

static void drag(Tool *tool, const ToolPointer *pointer)
{
    TownTool *self = (TownTool *)tool;
    self->pointer = place_of(pointer);
    self->dragged |=
        xy_distance(self->pointer, self->grabbed) * pane_pixels_per_m(pointer->pane) > 3;
    if (!self->dragged)
        return;
    if (self->hold == HOLD_BUILDING || self->hold == HOLD_TURN) {
        drag_building(self, pointer);
    } else if (self->hold == HOLD_GRIP) {
        self->grip.at = self->pointer;
        TarnEdit edit = tarn_session_edit(tool->session, _("Move a point"));
        tarn_town_edit_move_grip(edit.graph, self->node, &self->grip, &edit.error);
        tarn_edit_finish(&edit);
    }
    tarn_tool_redraw(tool);
}

static void edit_street(TownTool *self, const char *label, TownStreetAction action,
                        const Xy *points, guint count)
{
    g_autoptr(GArray) line = g_array_append_vals(town_line_new(), points, count);
    TarnEdit edit = tarn_session_edit(self->tool.session, label);
    tarn_town_edit_street(edit.graph, self->node, action,
                          action == STREET_DRAW ? tarn_town_ranks[self->class].key : NULL, line,
                          &edit.error);
    tarn_edit_finish(&edit);
}

static void let_go(Tool *tool)
{
    ((TownTool *)tool)->hold = HOLD_NOTHING;
    tarn_tool_redraw(tool);
}

static void release(Tool *tool, const ToolPointer *pointer)
{
    TownTool *self = (TownTool *)tool;
    if (self->hold == HOLD_BUILDING && !self->dragged) /* another may stand in front of it */
        pane_offer_click(pointer->pane, pointer->pixel[0], pointer->pixel[1], pointer->modifiers);
    if (self->hold == HOLD_STREET && self->dragged)
        edit_street(self, _("Move a street"), STREET_MOVE, (Xy[]){self->grip.at, place_of(pointer)},
                    2);
    let_go(tool);
}

static void finish_sketch(TownTool *self)
{
    if (self->mode != MODE_DRAW) {
        bool district = self->mode == MODE_DISTRICT;
        TarnEdit edit = tarn_session_edit(self->tool.session, district ? _("Draw a district")
                                                                       : _("Draw a keep-out area"));
        tarn_town_edit_area(edit.graph, self->node,
                            district ? tarn_town_patterns[self->pattern].key : NULL, self->sketch,
                            &edit.error);
        tarn_edit_finish(&edit);
    } else if (self->sketch->len > 1) {
        edit_street(self, _("Draw a street"), STREET_DRAW, town_points(self->sketch),
                    self->sketch->len);
    }
    g_array_set_size(self->sketch, 0);
}

static void erase(TownTool *self, const ToolPointer *pointer)
{
    Xy place;
    if (grip_under(self, pointer)) {
        TarnEdit edit = tarn_session_edit(self->tool.session, _("Erase a drawing"));
        tarn_town_edit_remove_row(edit.graph, self->node, self->grip.table, self->grip.row,
                                  &edit.error);
        tarn_edit_finish(&edit);
    } else if (street_under(self, pointer, &place)) {
        edit_street(self, _("Erase a street"), STREET_ERASE, &place, 1);
    }
}

static bool click(Tool *tool, const ToolPointer *pointer)
{
    TownTool *self = (TownTool *)tool;
    if (!pointer->on_ground || self->mode == MODE_MOVE)
        return false;
    Xy place = self->pointer = place_of(pointer);
    const Xy *points = town_points(self->sketch);
    guint count = self->sketch->len;
    if (self->mode == MODE_BUILDINGS) {
        const TarnShapes *plots = tarn_tool_shapes(tool, "plots");
        const TarnFeature *picked = building_under(self, pointer);
        picked = picked || !plots ? picked : tarn_town_pick_plot(plots, place);
        self->picked_at = place;
        town_tool_pick(self, picked ? picked->id : self->picked ? NULL : "");
    } else if (self->mode == MODE_ERASE) {
        erase(self, pointer);
    } else if (count && (is_over(pointer, points[count - 1]) ||
                         (count > 2 && self->mode != MODE_DRAW && is_over(pointer, points[0])))) {
        finish_sketch(self);
    } else {
        town_line_add(self->sketch, place);
    }
    tarn_tool_redraw(tool);
    return true;
}

static void hover(Tool *tool, const ToolPointer *pointer)
{
    TownTool *self = (TownTool *)tool;
    if (!self->sketch->len || !pointer->on_ground)
        return;
    self->pointer = place_of(pointer);
    tarn_tool_redraw(tool);
}

static bool sketch_key(TownTool *self, guint key)
{
    if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        finish_sketch(self);
    else if (key == GDK_KEY_Escape || key == GDK_KEY_BackSpace || key == GDK_KEY_Delete)
        g_array_set_size(self->sketch, key == GDK_KEY_Escape ? 0 : self->sketch->len - 1);
    else
        return false;
    tarn_tool_redraw(&self->tool);
    return true;
}

static bool press_key(Tool *tool, guint key, GdkModifierType modifiers)
{
    TownTool *self = (TownTool *)tool;
    if (self->sketch->len)
        return sketch_key(self, key);
    if (!self->picked || self->hold || modifiers & ~(GdkModifierType)GDK_SHIFT_MASK)
        return false;
    key = gdk_keyval_to_lower(key);
    if (key == GDK_KEY_r)
        town_tool_turn(self, modifiers ? -15 : 15);
    else if (key == GDK_KEY_k)
        town_tool_toggle_pin(self);
    else if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace)
        town_tool_delete(self);
    else if (key == GDK_KEY_Escape)
        town_tool_pick(self, NULL);
    else
        return false;
    return true;
}

const TarnNodeTool tarn_settlement_tool = {
    serves,
    sizeof(TownTool),
    init,
    clear,
    .panel = town_tool_panel,
    .bar = town_tool_bar,
    .press = press,
    .drag = drag,
    .release = release,
    .let_go = let_go,
    .click = click,
    .hover = hover,
    .key = press_key,
    .draw = town_tool_draw,
    .draws_shapes = true,
};
