/* The survey of the terrain's climates, strokes, and the pointer in the viewport. */
#include "app/window/tools/biome/biome.h"

#include "app/window/tools/errand.h"
#include "app/window/tools/marks.h"
#include "app/window/tools/pen.h"
#include "app/window/widgets.h"

#include <math.h>

static bool serves(const TarnNode *node)
{
    return g_str_equal(node->type_key, "biome");
}

const BiomeSurvey *biome_tool_survey(const BiomeTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    return node && node->id == self->surveyed_node ? self->survey : NULL;
}

/* NULL with no error if the known one still holds. */
static void *make_survey(const Errand *errand, GError **error)
{
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(errand->graph, errand->shelf);
    return tarn_biome_survey_new(errand->engine, snapshot, errand->port.node, *errand->options,
                                 errand->known, error);
}

static void try_again(void *data)
{
    BiomeTool *self = data;
    self->retry = 0;
    biome_tool_follow(self);
}

static void on_survey(Errand *errand)
{
    enum { RETRY_MS = 150 };
    BiomeTool *self = errand->owner;
    self->asking = false;
    self->retry = g_timeout_add_once(RETRY_MS, try_again, self);
    if (errand->interrupted)
        return;
    if (errand->result || errand->error) {
        g_clear_pointer(&self->survey, tarn_biome_survey_free);
        self->survey = g_steal_pointer(&errand->result);
    }
    g_clear_pointer(&self->surveyed_graph, tarn_graph_unref);
    self->surveyed_graph = tarn_graph_ref(errand->graph);
    self->surveyed_node = errand->port.node;
    biome_chart_refresh(self);
}

void biome_tool_follow(BiomeTool *self)
{
    TarnSession *session = self->tool.session;
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || !session->evaluator || self->asking || self->retry || self->touch ||
        (self->surveyed_graph == session->graph && self->surveyed_node == node->id))
        return;
    static const ErrandType surveying = {make_survey, (GDestroyNotify)tarn_biome_survey_free,
                                         on_survey};
    self->asking = true;
    tarn_errand_start(&(Errand){&surveying,
                                session,
                                self,
                                {node->id},
                                .known = self->survey ? self->survey->key : (TarnKey){0}});
}

void biome_tool_end_stroke(BiomeTool *self)
{
    g_clear_pointer(&self->before, g_free);
    g_clear_pointer(&self->touch, g_free);
}

bool biome_tool_begin_stroke(BiomeTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    g_autoptr(GError) error = NULL;
    biome_tool_end_stroke(self);
    self->before = node ? tarn_biome_edits_read(node, &error) : NULL;
    if (error)
        tarn_session_notify(self->tool.session, "%s", error->message);
    self->touch = self->before ? g_new0(BiomeTouch, 1) : NULL;
    self->brush.erases = self->mode == BIOME_ERASE;
    return self->touch != NULL;
}

void biome_tool_put_stroke(BiomeTool *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || !self->touch)
        return;
    TarnEdit edit = tarn_session_edit(self->tool.session,
                                      self->brush.erases ? _("Erase biomes") : _("Paint biomes"));
    tarn_biome_edit_put_stroke(edit.graph, node->id, self->before, &self->brush, self->touch);
    tarn_edit_finish(&edit);
}

void biome_tool_pick(BiomeTool *self, BiomeVariant variant, int cell)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    g_autofree BiomeTable *table = node && cell >= 0 ? tarn_biome_table_read(node, NULL) : NULL;
    if (!table)
        return;
    self->brush.cell = table->cells[variant][cell];
    self->mode = self->mode == BIOME_PICK ? BIOME_PAINT : self->mode;
    biome_tool_show_brush(self);
}

static void hover(Tool *tool, const ToolPointer *pointer)
{
    BiomeTool *self = (BiomeTool *)tool;
    self->hovered = pointer->on_ground ? pointer->pane : NULL;
    memcpy(self->pointer_m, pointer->ground, sizeof self->pointer_m);
    biome_chart_refresh(self);
    tarn_tool_redraw(tool);
}

static void drag(Tool *tool, const ToolPointer *pointer)
{
    BiomeTool *self = (BiomeTool *)tool;
    const BiomeSurvey *survey = biome_tool_survey(self);
    vec3 ground;
    if (!self->touch || !survey ||
        !pane_to_ground(pointer->pane, pointer->pixel[0], pointer->pixel[1], ground))
        return;
    double way_m[] = {ground[0] - self->last[0], ground[1] - self->last[1]};
    int dabs = (int)CLAMP(ceil(hypot(way_m[0], way_m[1]) / (self->size_m / 4)), 1, 200);
    for (int i = 0; i < dabs; i++) {
        for (int axis = 0; axis < 2; axis++)
            self->pointer_m[axis] = self->last[axis] += way_m[axis] / dabs;
        tarn_biome_touch_ground(self->touch, survey, self->variant, self->last, self->size_m / 2);
    }
    biome_tool_put_stroke(self);
    tarn_tool_redraw(tool);
}

static bool press(Tool *tool, const ToolPointer *pointer)
{
    BiomeTool *self = (BiomeTool *)tool;
    const BiomeSurvey *survey = biome_tool_survey(self);
    if (self->mode == BIOME_LOOK || !pointer->on_ground)
        return false;
    if (!survey) {
        tarn_session_notify(tool->session, _("The terrain's climates are not known yet."));
        return false;
    }
    BiomeVariant variant = BIOME_FLAT;
    int cell = tarn_biome_survey_cell_at(survey, pointer->ground, &variant);
    if (self->mode == BIOME_PICK || pointer->modifiers & GDK_CONTROL_MASK) {
        biome_tool_pick(self, variant, cell);
        return true;
    }
    /* So that a stroke across a meadow leaves the cliffs beside it alone. */
    self->variant = variant;
    biome_tool_show_brush(self);
    memcpy(self->last, pointer->ground, sizeof self->last);
    if (biome_tool_begin_stroke(self))
        drag(tool, pointer);
    return true;
}

static void let_go(Tool *tool)
{
    biome_tool_end_stroke((BiomeTool *)tool);
    biome_tool_follow((BiomeTool *)tool);
}

static void release(Tool *tool, const ToolPointer *pointer)
{
    let_go(tool);
}

static bool key(Tool *tool, guint pressed, GdkModifierType modifiers)
{
    BiomeTool *self = (BiomeTool *)tool;
    if (pressed != GDK_KEY_Escape || self->mode == BIOME_LOOK || self->touch)
        return false;
    self->mode = BIOME_LOOK;
    biome_tool_show_brush(self);
    return true;
}

static void draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    const BiomeTool *self = (BiomeTool *)tool;
    if (self->hovered == pane && tarn_pane_pen(pane)->inside &&
        (self->mode == BIOME_PAINT || self->mode == BIOME_ERASE))
        tarn_draw_brush_ring(pane, cr, self->pointer_m, self->size_m / 2, 0.5,
                             self->mode == BIOME_ERASE ? TARN_ALARM : TARN_INK);
}

static void init(Tool *tool)
{
    BiomeTool *self = (BiomeTool *)tool;
    self->brush = (BiomeBrush){{{0x9a, 0x62, 0x2c}, 204, BIOME_SOIL, 2}, BIOME_PAINTS_ALL, 1};
    self->size_m = 120;
    self->size_cells = 10;
}

static void clear(Tool *tool)
{
    BiomeTool *self = (BiomeTool *)tool;

    g_clear_handle_id(&self->retry, g_source_remove);
    g_clear_pointer(&self->survey, tarn_biome_survey_free);
    g_clear_pointer(&self->surveyed_graph, tarn_graph_unref);
    biome_tool_end_stroke(self);
    GtkWidget **widgets[] = {&self->chart,    &self->readout, &self->colour, &self->trees,
                             &self->material, &self->scatter, &self->wiring, &self->actions};
    for (size_t i = 0; i < G_N_ELEMENTS(widgets); i++)
        g_clear_weak_pointer(widgets[i]);
    for (int variant = 0; variant < BIOME_VARIANTS; variant++)
        g_clear_weak_pointer(&self->variants[variant]);
}

const TarnNodeTool tarn_biome_tool = {
    serves,
    sizeof(BiomeTool),
    init,
    clear,
    .panel = biome_tool_panel,
    .bar = biome_tool_bar,
    .press = press,
    .drag = drag,
    .release = release,
    .let_go = let_go,
    .hover = hover,
    .key = key,
    .draw = draw,
};
