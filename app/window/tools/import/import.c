/* The frame round an import. Its middle moves it, its corners scale it, its edges crop it, and the
 * knob that points to its north turns it. */
#include "app/window/tools/import/import.h"

#include "app/window/tools/marks.h"
#include "app/window/widgets.h"

static const double grip_pixels = 12;

/* An edge's number less GRIP_WEST is twice its axis, plus its end. */
typedef enum {
    GRIP_NONE,
    GRIP_MOVE,
    GRIP_TURN,
    GRIP_WEST,
    GRIP_EAST,
    GRIP_SOUTH,
    GRIP_NORTH,
    GRIP_CORNER,
    GRIP_COUNT = GRIP_CORNER + 4,
} Grip;

typedef struct {
    TarnImportFrame frame;
    TarnAdjustment adjustment;
    double grips[GRIP_COUNT][2];
} Layout;

typedef struct {
    Tool tool;
    Grip hovered, held;
    Layout start; /* at the press */
    double pressed[2];
} ImportTool;

static bool serves(const TarnNode *node)
{
    return g_str_has_prefix(node->type_key, "import") && tarn_type_param(node->type, "turn_deg") &&
           !tarn_node_is_locked(node);
}

static void point_at(const Layout *layout, double east_share, double north_share, double point[2])
{
    tarn_frame_point(&layout->frame, east_share, north_share, point);
    tarn_adjustment_apply(&layout->adjustment, point);
}

static bool lay_out(const Tool *tool, Layout *layout)
{
    const TarnResource *loaded = import_loaded(tool);
    if (!loaded || !tool->session->scene)
        return false;
    const TarnWorld *world = &tool->session->graph->world;
    *layout = (Layout){*(const TarnImportFrame *)loaded->data,
                       tarn_adjustment_of(tarn_session_active(tool->session), world)};
    TarnBox kept = layout->adjustment.kept;
    double x[] = {kept.low[0], kept.high[0], (kept.low[0] + kept.high[0]) / 2};
    double y[] = {kept.low[1], kept.high[1], (kept.low[1] + kept.high[1]) / 2};
    for (int k = 0; k < 4; k++) {
        point_at(layout, x[k < 2 ? k : 2], y[k < 2 ? 2 : k - 2], layout->grips[GRIP_WEST + k]);
        point_at(layout, x[k % 2], y[k / 2], layout->grips[GRIP_CORNER + k]);
    }
    /* These two stay within reach, however far the file extends beyond the world. */
    double *middle = layout->grips[GRIP_MOVE];
    const double *north = layout->grips[GRIP_NORTH];
    point_at(layout, x[2], y[2], middle);
    double arm[] = {north[0] - middle[0], north[1] - middle[1]};
    double share =
        fmin(0.55, 0.3 * MAX(world->size_m[0], world->size_m[1]) / hypot(arm[0], arm[1]));
    for (int axis = 0; axis < 2; axis++) {
        middle[axis] = CLAMP(middle[axis], 0, world->size_m[axis]);
        layout->grips[GRIP_TURN][axis] = middle[axis] + arm[axis] * share;
    }
    return true;
}

static Grip grip_under(const Layout *layout, const ToolPointer *pointer)
{
    Grip best = GRIP_NONE;
    double least = grip_pixels;
    for (Grip grip = GRIP_MOVE; grip < GRIP_COUNT; grip++) {
        double distance =
            tarn_pixels_to_ground(pointer, layout->grips[grip][0], layout->grips[grip][1]);
        best = distance < least ? grip : best;
        least = MIN(distance, least);
    }
    return best;
}

static void hover(Tool *tool, const ToolPointer *pointer)
{
    ImportTool *self = (ImportTool *)tool;
    Layout layout;
    Grip grip = lay_out(tool, &layout) ? grip_under(&layout, pointer) : GRIP_NONE;
    if (grip != self->hovered)
        tarn_tool_redraw(tool);
    self->hovered = grip;
}

static bool press(Tool *tool, const ToolPointer *pointer)
{
    ImportTool *self = (ImportTool *)tool;
    self->held = lay_out(tool, &self->start) ? grip_under(&self->start, pointer) : GRIP_NONE;
    memcpy(self->pressed, pointer->pixel, sizeof self->pressed);
    return self->held != GRIP_NONE;
}

static void set(TarnEdit *edit, const char *key, double value, double per_unit)
{
    const TarnNode *node = tarn_session_active(edit->session);
    const TarnParam *param = tarn_type_param(node->type, key);
    value = CLAMP(round(value * per_unit) / per_unit, param->range[0], param->range[1]);
    if (isfinite(value))
        tarn_edit_set_param(edit->graph, node->id, key,
                            value == param->initial ? NULL : tarn_value_number(value), NULL);
}

static void crop(TarnEdit *edit, const Layout *start, int edge, const double moved_m[2])
{
    static const double least_share = 0.01;
    int axis = edge / 2;
    const TarnBox *kept = &start->adjustment.kept;
    const double *low = start->grips[GRIP_WEST + 2 * axis];
    const double *high = start->grips[GRIP_WEST + 2 * axis + 1];
    double across[] = {high[0] - low[0], high[1] - low[1]};
    double span = kept->high[axis] - kept->low[axis];
    double change = span * (moved_m[0] * across[0] + moved_m[1] * across[1]) /
                    (across[0] * across[0] + across[1] * across[1]);
    double inward = MIN(edge % 2 ? -change : change, span - least_share);
    set(edit, tarn_crop_keys[axis][edge % 2],
        100 * ((edge % 2 ? 1 - kept->high[axis] : kept->low[axis]) + inward), 100);
}

/* Turns or scales it round its middle grip, and so shifts it too: the parameters act round the
 * world's middle. */
static void swing(TarnEdit *edit, const Layout *start, Grip grip, const double moved_m[2],
                  bool snaps)
{
    static const double snap_deg = 15;
    const double *middle = start->grips[GRIP_MOVE];
    const double *axis = start->adjustment.x_axis;
    double from[] = {start->grips[grip][0] - middle[0], start->grips[grip][1] - middle[1]};
    double to[] = {from[0] + moved_m[0], from[1] + moved_m[1]};
    if (grip == GRIP_TURN) {
        double turn = atan2(from[1], from[0]) - atan2(to[1], to[0]) - atan2(axis[1], axis[0]);
        set(edit, "turn_deg", remainder(turn * 180 / G_PI, 360), snaps ? 1 / snap_deg : 10);
    } else {
        double ratio = hypot(to[0], to[1]) / hypot(from[0], from[1]);
        set(edit, "scale", hypot(axis[0], axis[1]) * ratio, snaps ? 10 : 10000);
    }
    TarnAdjustment now = tarn_adjustment_of(
        tarn_graph_find(edit->graph, tarn_session_active(edit->session)->id), &edit->graph->world);
    double point[] = {middle[0], middle[1]};
    tarn_adjustment_undo(&start->adjustment, point);
    tarn_adjustment_apply(&now, point);
    for (int k = 0; k < 2; k++)
        set(edit, tarn_shift_keys[k], now.shift[k] + middle[k] - point[k], 100);
}

static void drag(Tool *tool, const ToolPointer *pointer)
{
    ImportTool *self = (ImportTool *)tool;
    bool snaps = pointer->modifiers & GDK_SHIFT_MASK;
    vec3 from;
    pane_point_on_level(pointer->pane, self->pressed[0], self->pressed[1], from);
    double moved_m[] = {pointer->ground[0] - from[0], pointer->ground[1] - from[1]};
    bool crops = self->held >= GRIP_WEST && self->held <= GRIP_NORTH;
    TarnEdit edit =
        tarn_session_edit(tool->session, crops ? _("Crop the import") : _("Align the import"));
    if (self->held == GRIP_MOVE) {
        if (snaps)
            moved_m[fabs(moved_m[0]) > fabs(moved_m[1])] = 0;
        for (int axis = 0; axis < 2; axis++)
            set(&edit, tarn_shift_keys[axis], self->start.adjustment.shift[axis] + moved_m[axis],
                100);
    } else if (crops) {
        crop(&edit, &self->start, (int)self->held - GRIP_WEST, moved_m);
    } else {
        swing(&edit, &self->start, self->held, moved_m, snaps);
    }
    tarn_edit_finish(&edit);
}

static void let_go(Tool *tool)
{
    ((ImportTool *)tool)->held = GRIP_NONE;
    tarn_tool_redraw(tool);
}

static void release(Tool *tool, const ToolPointer *pointer)
{
    let_go(tool);
}

static void trace_box(const Pane *pane, cairo_t *cr, const Layout *layout, TarnBox shares)
{
    double corners[4][2];
    for (int k = 0; k < 4; k++)
        point_at(layout, k == 1 || k == 2 ? shares.high[0] : shares.low[0],
                 k < 2 ? shares.low[1] : shares.high[1], corners[k]);
    for (int k = 0; k < 4; k++)
        tarn_trace_on_ground(pane, cr, corners[k], corners[(k + 1) % 4]);
}

static void draw_grip(const Pane *pane, cairo_t *cr, const Layout *layout, Grip grip, bool lit)
{
    static const char *const names[] = {[GRIP_MOVE] = N_("Move"),
                                        [GRIP_TURN] = N_("Turn"),
                                        [GRIP_WEST] = N_("Crop"),
                                        [GRIP_CORNER] = N_("Scale")};
    Grip kind = grip >= GRIP_CORNER ? GRIP_CORNER : MIN(grip, GRIP_WEST);
    double pixel[2];
    double other[2]; /* a corner of its edge */
    if (!pane_from_ground(pane, layout->grips[grip], pixel))
        return;
    cairo_save(cr);
    cairo_translate(cr, pixel[0], pixel[1]);
    if (kind == GRIP_WEST &&
        pane_from_ground(pane, layout->grips[GRIP_CORNER + 3 * ((grip - GRIP_WEST) % 2)], other))
        cairo_rotate(cr, atan2(other[1] - pixel[1], other[0] - pixel[0]));
    if (kind == GRIP_WEST)
        tarn_rounded_box(cr, -11, -3.5, 22, 7, 3);
    else if (kind == GRIP_CORNER)
        cairo_rectangle(cr, -4.5, -4.5, 9, 9);
    else
        cairo_arc(cr, 0, 0, kind == GRIP_MOVE ? 7 : 5, 0, 2 * G_PI);
    cairo_restore(cr);
    tarn_set_colour(cr, lit ? 0xffffff : TARN_AMBER, 1);
    cairo_fill_preserve(cr);
    tarn_stroke_clearly(cr, 0xffffff);
    for (int pass = 0; lit && pass < 2; pass++) {
        tarn_set_colour(cr, pass ? 0xffffff : 0x000000, 1);
        tarn_draw_text(cr, _(names[kind]), pixel[0] + 1 - pass, pixel[1] - 19 - pass, 12, 0.5, 0);
    }
    cairo_new_path(cr);
}

static void draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    const ImportTool *self = (ImportTool *)tool;
    Layout layout;
    if (!lay_out(tool, &layout))
        return;
    if (tarn_adjustment_crops(&layout.adjustment)) {
        trace_box(pane, cr, &layout, (TarnBox){{0, 0}, {1, 1}});
        cairo_set_dash(cr, (double[]){4, 6}, 2, 0);
        tarn_stroke_clearly(cr, TARN_INK);
        cairo_set_dash(cr, NULL, 0, 0);
    }
    trace_box(pane, cr, &layout, layout.adjustment.kept);
    cairo_new_sub_path(cr);
    for (Grip grip = GRIP_MOVE; grip <= GRIP_TURN; grip++)
        pane_line_to(pane, cr, layout.grips[grip][0], layout.grips[grip][1], NAN);
    tarn_stroke_clearly(cr, TARN_AMBER);
    for (Grip grip = GRIP_MOVE; grip < GRIP_COUNT; grip++)
        draw_grip(pane, cr, &layout, grip, grip == (self->held ? self->held : self->hovered));
}

static GtkWidget *make_hint(Tool *tool, const TarnNode *node)
{
    return tarn_label(_("Drag the middle to move, the knob to turn, an edge to crop, a corner to "
                        "scale. Shift snaps."),
                      "hint");
}

const TarnNodeTool tarn_import_tool = {
    serves,       sizeof(ImportTool), .panel = import_panel_new, .bar = make_hint, .press = press,
    .drag = drag, .release = release, .let_go = let_go,          .hover = hover,   .draw = draw,
};
