/* Strokes, from the pointer and the keys. */
#include "app/window/tools/paint/painter.h"

#include "app/window/tools/marks.h"
#include "app/window/widgets.h"
#include "core/eval/lock.h"

/* A brush that is held still goes on working. Counting ticks keeps a slow frame from seeming so. */
enum { DWELL_EVERY_MS = 80, DWELL_AFTER_TICKS = 5 };

Surface painter_surface(const Painter *self)
{
    const TarnSession *session = self->tool.session;
    const TarnNode *node = tarn_session_active(session);
    if (node->type->outputs[0].type == TARN_DATA_COLOUR)
        return SURFACE_COLOUR;
    return tarn_view_meaning(session->layers, (TarnPortName){node->id}) == TARN_MEANS_MASK
               ? SURFACE_MASK
               : SURFACE_HEIGHT;
}

static bool find_ground(const Painter *self, double place_m[2])
{
    vec3 ground;
    vec3 direction;
    bool found = false;
    if (self->stroke && !self->pane->flat) {
        pane_ray(self->pane, self->pixel[0], self->pixel[1], direction);
        found =
            tarn_camera_pick(&self->tool.viewport->camera, self->stroke_scene, direction, ground);
    } else {
        found = pane_to_ground(self->pane, self->pixel[0], self->pixel[1], ground);
    }
    /* A brush may hang over the world's edge. */
    double reach_m = painter_brush(self).size_m / 2;
    for (int axis = 0; found && axis < 2; axis++) {
        place_m[axis] = ground[axis];
        found = place_m[axis] > -reach_m &&
                place_m[axis] < self->tool.session->graph->world.size_m[axis] + reach_m;
    }
    return found;
}

static void hover(Tool *tool, const ToolPointer *pointer)
{
    Painter *self = (Painter *)tool;
    self->pane = pointer->pane;
    self->modifiers = pointer->modifiers;
    memcpy(self->pixel, pointer->pixel, sizeof self->pixel);
    painter_ask_beneath(self);
    tarn_tool_redraw(tool);
}

/* The brush as the keys that are held, and the pen's end, change it. */
static TarnBrush brush_in_hand(const Painter *self)
{
    TarnBrush brush = painter_brush(self);
    if (tarn_pane_pen(self->pane)->erasing)
        brush.kind = TARN_BRUSH_ERASE;
    else if (self->modifiers & GDK_SHIFT_MASK)
        brush.kind = TARN_BRUSH_SMOOTH;
    else if (self->modifiers & GDK_CONTROL_MASK && brush.kind <= TARN_BRUSH_LOWER)
        brush.kind = brush.kind == TARN_BRUSH_RAISE ? TARN_BRUSH_LOWER : TARN_BRUSH_RAISE;
    return brush;
}

void painter_end_stroke(Painter *self)
{
    g_clear_pointer(&self->stroke, tarn_stroke_free);
    g_clear_pointer(&self->stroke_scene, tarn_scene_unref);
    g_clear_pointer(&self->stroke_planes, g_ptr_array_unref);
    g_clear_handle_id(&self->dwell_timer, g_source_remove);
}

static void let_go(Tool *tool)
{
    painter_end_stroke((Painter *)tool);
    tarn_tool_redraw(tool);
}

static void show_stroke(Painter *self)
{
    TarnEdit edit = tarn_session_edit(self->tool.session, self->stroke_label);
    tarn_edit_put_stroke(edit.graph, tarn_tool_node(&self->tool)->id, self->stroke);
    if (!tarn_edit_finish(&edit))
        painter_end_stroke(self);
}

static gboolean dwell(void *data)
{
    Painter *self = data;
    if (!tarn_tool_node(&self->tool) || !tarn_document_in_gesture(self->tool.session->document))
        painter_end_stroke(self); /* the window has closed, or was saved */
    else if (++self->still_ticks > DWELL_AFTER_TICKS) {
        tarn_stroke_dwell(self->stroke, tarn_pane_pen(self->pane)->pressure);
        show_stroke(self);
    }
    return G_SOURCE_CONTINUE;
}

static void move_brush(Painter *self, const ToolPointer *pointer, TarnPenStep step)
{
    TarnTouch touch = {.pressure = step.pressure};
    for (int axis = 0; axis < 2; axis++)
        self->pixel[axis] = pointer->pixel[axis] + step.offset[axis];
    if (find_ground(self, touch.place_m))
        tarn_stroke_move(self->stroke, touch);
    else
        tarn_stroke_lift(self->stroke);
}

static void drag(Tool *tool, const ToolPointer *pointer)
{
    Painter *self = (Painter *)tool;
    const TarnPen *pen = tarn_pane_pen(pointer->pane);
    hover(tool, pointer);
    if (!self->stroke)
        return;
    for (guint i = 0; i < pen->way->len && self->stroke_brush.kind != TARN_BRUSH_RAMP; i++)
        move_brush(self, pointer, g_array_index(pen->way, TarnPenStep, i));
    move_brush(self, pointer, (TarnPenStep){.pressure = pen->pressure});
    self->still_ticks = 0;
    show_stroke(self);
}

static const char *obstacle(const Painter *self, const TarnNode *node, bool reads_beneath)
{
    if (tarn_node_has_locked_result(node))
        return _("This layer's result is locked. Unlock it to paint.");
    if (tarn_node_is_bypassed(node))
        return _("This layer is hidden. Show it to paint.");
    if (reads_beneath && !painter_knows_beneath(self))
        return _("This brush needs what lies beneath the layer, which is not computed yet.");
    return NULL;
}

static void pick_value(Painter *self, const TarnNode *node, const TarnBeneath *beneath)
{
    float value[3] = {0};
    tarn_paint_result_at(node, beneath, self->start_m, value);
    painter_take_value(self, value);
}

static bool press(Tool *tool, const ToolPointer *pointer)
{
    Painter *self = (Painter *)tool;
    const TarnNode *node = tarn_session_active(tool->session);
    painter_end_stroke(self);
    hover(tool, pointer);
    if (self->navigating || pointer->modifiers & GDK_ALT_MASK || !find_ground(self, self->start_m))
        return false;
    TarnBrush brush = brush_in_hand(self);
    TarnBeneath beneath = painter_beneath(self);
    bool picks = brush.kind == TARN_BRUSH_SET && pointer->modifiers & GDK_CONTROL_MASK;
    const char *why_not = obstacle(self, node, picks || tarn_brush_reads_beneath(&brush));
    if (why_not)
        tarn_session_notify(tool->session, "%s", why_not);
    else if (picks)
        pick_value(self, node, &beneath);
    if (why_not || picks)
        return true;

    /* Or one sweep of a tiny brush, seen from afar, would take seconds. */
    brush.spacing = MAX(brush.spacing, 0.25 / pane_pixels_per_m(pointer->pane) / brush.size_m);
    self->stroke = tarn_stroke_new(node, &brush, &beneath);

    self->stroke_label = painter_brush_label(painter_surface(self), brush.kind);
    self->stroke_brush = brush;
    self->stroke_scene = tarn_scene_ref(tool->session->scene);
    self->stroke_planes = self->beneath.planes ? g_ptr_array_ref(self->beneath.planes) : NULL;
    if (!brush.image && brush.kind != TARN_BRUSH_RAMP)
        self->dwell_timer = g_timeout_add(DWELL_EVERY_MS, dwell, self);
    drag(tool, pointer);
    return true;
}

static void release(Tool *tool, const ToolPointer *pointer)
{
    Painter *self = (Painter *)tool;
    if (hypot(pointer->pixel[0] - self->pixel[0], pointer->pixel[1] - self->pixel[1]) > 3)
        drag(tool, pointer);
    let_go(tool);
}

static bool key(Tool *tool, guint key, GdkModifierType modifiers)
{
    static const double step = 1.2;
    Painter *self = (Painter *)tool;
    if (self->stroke && key == GDK_KEY_Escape) {
        painter_end_stroke(self);
        tarn_session_end_gesture(tool->session, false);
    } else if (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) || self->stroke) {
        return false;
    } else if (key == GDK_KEY_bracketleft || key == GDK_KEY_bracketright) {
        painter_scale_setting(self, "size_m", key == GDK_KEY_bracketright ? step : 1 / step);
    } else if (key == GDK_KEY_braceleft || key == GDK_KEY_braceright) {
        painter_scale_setting(self, "strength", key == GDK_KEY_braceright ? step : 1 / step);
    } else {
        return !modifiers && painter_choose_by_key(self, key);
    }
    return true;
}

static void draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    Painter *self = (Painter *)tool;
    double place_m[2];
    if (pane != self->pane || self->navigating || tool->viewport->tool >= TOOL_SUN ||
        (tool->viewport->move && !self->stroke) || !tarn_pane_pen(pane)->inside ||
        !find_ground(self, place_m))
        return;
    TarnBrush brush = self->stroke ? self->stroke_brush : brush_in_hand(self);
    uint32_t colour = brush.kind == TARN_BRUSH_ERASE || brush.kind == TARN_BRUSH_LOWER ? TARN_ALARM
                      : brush.kind == TARN_BRUSH_SMOOTH                                ? TARN_ACCENT
                                                                                       : TARN_AMBER;
    if (self->stroke && brush.kind == TARN_BRUSH_RAMP)
        tarn_draw_brush_ring(pane, cr, self->start_m, brush.size_m / 2, brush.falloff, colour);
    tarn_draw_brush_ring(pane, cr, place_m, brush.size_m / 2, brush.falloff, colour);
}

static void on_graph_changed(Painter *self)
{
    if (!self->stroke)
        painter_changed(self);
}

static void on_selection_changed(Painter *self)
{
    painter_ask_beneath(self);
    on_graph_changed(self);
}

static void init(Tool *tool)
{
    Painter *self = (Painter *)tool;
    self->kinds[SURFACE_MASK] = self->kinds[SURFACE_COLOUR] = TARN_BRUSH_SET;
    self->settings = tarn_json_parse("{}", -1, NULL);
    tarn_session_listen(tool->session, "results-changed", painter_ask_beneath, self);
    tarn_session_listen(tool->session, "graph-changed", on_graph_changed, self);
    tarn_session_listen(tool->session, "selection-changed", on_selection_changed, self);
}

static void clear(Tool *tool)
{
    Painter *self = (Painter *)tool;
    painter_end_stroke(self);

    g_clear_weak_pointer(&self->panel);
    g_clear_pointer(&self->image, tarn_ground_free);
    g_clear_pointer(&self->beneath.graph, tarn_graph_unref);
    g_clear_pointer(&self->beneath.planes, g_ptr_array_unref);
    g_variant_unref(self->settings);
    g_free(self->image_name);
}

const TarnNodeTool tarn_paint_tool = {
    tarn_node_is_painted,
    sizeof(Painter),
    init,
    clear,
    .panel = painter_panel_new,
    .bar = painter_bar_new,
    .press = press,
    .drag = drag,
    .release = release,
    .let_go = let_go,
    .hover = hover,
    .key = key,
    .draw = draw,
};
