/* The tool's state, and how it follows the document. */
#include "app/window/tools/objects/placer.h"

static bool serves(const TarnNode *node)
{
    return tarn_node_holds_objects(node) && !tarn_node_is_locked(node);
}

static void forget(Placer *self)
{
    self->node = NULL;
    self->held = self->hovered = HOLD_NONE;
    g_hash_table_remove_all(self->selection);
    g_clear_pointer(&self->objects, tarn_objects_unref);
    g_clear_pointer(&self->start, tarn_objects_unref);
    placer_stop_capturing(self);
}

static void choose_first_shape(Placer *self)
{
    g_clear_pointer(&self->chosen, g_variant_unref);
    self->chosen = tarn_json_parse(JSON({"shape": "dome"}), -1, NULL);
}

/* A layer that only draws another's objects is not there to be clicked full of its own. */
bool placer_sync(Placer *self)
{
    TarnSession *session = self->tool.session;
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || node->id != self->node)
        forget(self);
    if (!node)
        return false;
    if (!self->objects || self->objects->table != tarn_node_value(node, "objects")) {
        g_clear_pointer(&self->objects, tarn_objects_unref);
        self->objects = tarn_objects_of(node);
    }
    const char *prefab = tarn_object_text(self->chosen, "prefab");
    if (prefab && (!tarn_graph_find(session->graph, prefab) || g_str_equal(prefab, node->id)))
        choose_first_shape(self);
    if (!self->node)
        self->mode =
            self->objects->count || tarn_node_is_asset(node) || tarn_node_link(node, "points")
                ? PLACER_SELECT
                : PLACER_PLACE;
    self->node = node->id;
    self->origin = tarn_objects_origin(node);
    return true;
}

void placer_changed(Placer *self)
{
    if (!placer_sync(self))
        return;
    placer_bar_refresh(self);
    placer_panel_refresh(self);
    tarn_tool_redraw(&self->tool);
}

void placer_finish(Placer *self, TarnEdit *edit)
{
    tarn_edit_finish(edit);
    placer_changed(self);
}

const TarnAssets *placer_assets(const Placer *self)
{
    const TarnResource *loaded = g_hash_table_lookup(self->tool.session->resources, self->node);
    return loaded ? tarn_assets_of(loaded) : NULL;
}

const TarnAsset *placer_asset_of(const Placer *self, const TarnObject *object)
{
    const TarnAssets *assets = placer_assets(self);
    return assets ? tarn_assets_find(assets, tarn_objects_use(self->objects, object->placed.kind))
                  : NULL;
}

const TarnGround *placer_ground(const Placer *self, TarnGround *memory)
{
    const TarnSession *session = self->tool.session;
    if (tarn_node_is_asset(tarn_session_active(session)))
        return NULL;
    bool on_mask =
        tarn_view_meaning(session->layers, (TarnPortName){self->node}) == TARN_MEANS_MASK;
    return session->wish.probe.node && !on_mask ? tarn_tool_ground(&self->tool, memory) : NULL;
}

static void on_opened(Placer *self)
{
    forget(self);
    choose_first_shape(self);
}

static void init(Tool *tool)
{
    Placer *self = (Placer *)tool;
    self->selection = tarn_object_selection_new();
    choose_first_shape(self);
    tarn_session_listen(tool->session, "opened", on_opened, self);
    tarn_session_listen(tool->session, "graph-changed", placer_changed, self);
    tarn_session_listen(tool->session, "selection-changed", placer_changed, self);
    tarn_session_listen(tool->session, "results-changed", placer_changed, self);
}

static void clear(Tool *tool)
{
    Placer *self = (Placer *)tool;
    forget(self);
    g_hash_table_unref(self->selection);
    g_variant_unref(self->chosen);

    g_clear_weak_pointer(&self->panel);
}

const TarnNodeTool tarn_objects_tool = {
    serves,
    sizeof(Placer),
    init,
    clear,
    .panel = placer_panel_new,
    .bar = placer_bar_new,
    .press = placer_press,
    .drag = placer_drag,
    .release = placer_release,
    .let_go = placer_let_go,
    .click = placer_click,
    .hover = placer_hover,
    .key = placer_key,
    .draw = placer_draw,
    .draws_shapes = true,
};
