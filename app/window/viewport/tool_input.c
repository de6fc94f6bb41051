#include "app/window/tools/tool.h"

#include "app/window/tools/pen.h"
#include "app/window/widgets.h"

static ToolPointer pointer_at(Pane *pane, double x, double y, GdkModifierType modifiers)
{
    const TarnScene *scene = pane->viewport->session->scene;
    vec3 ground = {0};
    bool hit = pane_to_ground(pane, x, y, ground) &&
               tarn_picture_covers(scene->height, &scene->world, ground[0], ground[1]);
    return (ToolPointer){pane, {x, y}, {ground[0], ground[1], ground[2]}, hit, modifiers};
}

bool pane_offer_press(Pane *pane, double x, double y, GdkModifierType modifiers)
{
    TarnViewport *self = pane->viewport;
    ToolPointer pointer = pointer_at(pane, x, y, modifiers);
    int double_click_ms = 0;
    g_object_get(gtk_settings_get_default(), "gtk-double-click-time", &double_click_ms, NULL);
    double now_ms = tarn_pane_pen(pane)->time_ms;
    pointer.twice = fabs(now_ms - self->pressed_ms) < double_click_ms &&
                    hypot(x - self->pressed[0], y - self->pressed[1]) < 5;
    self->pressed_ms = now_ms;
    memcpy(self->pressed, pointer.pixel, sizeof self->pressed);

    g_autoptr(GPtrArray) tools = tarn_active_tools(self->session);
    for (guint i = 0; i < tools->len; i++) {
        Tool *tool = tools->pdata[i];
        if (!tool->type->press)
            continue;
        tarn_session_begin_gesture(self->session);
        self->held = tool;
        if (tool->type->press(tool, &pointer))
            return true;
        self->held = NULL;
        tarn_session_end_gesture(self->session, true);
    }
    return false;
}

void pane_offer_drag(Pane *pane, double x, double y, GdkModifierType modifiers, bool last)
{
    Tool *tool = pane->viewport->held;
    if (!tool || !tarn_tool_node(tool) || !tool->session->scene)
        return;
    if (last)
        pane->viewport->held = NULL;
    void (*hook)(Tool *, const ToolPointer *) = last ? tool->type->release : tool->type->drag;
    vec3 point;
    pane_point_on_level(pane, x, y, point);
    if (hook)
        hook(tool, &(ToolPointer){pane, {x, y}, {point[0], point[1], point[2]}, true, modifiers});
}

void pane_offer_click(Pane *pane, double x, double y, GdkModifierType modifiers)
{
    ToolPointer pointer = pointer_at(pane, x, y, modifiers);
    g_autoptr(GPtrArray) tools = tarn_active_tools(pane->viewport->session);
    for (guint i = 0; i < tools->len; i++) {
        Tool *tool = tools->pdata[i];
        if (tool->type->click && tool->type->click(tool, &pointer))
            return;
    }
}

void pane_offer_hover(Pane *pane, double x, double y, GdkModifierType modifiers)
{
    g_autoptr(GPtrArray) tools = tarn_active_tools(pane->viewport->session);
    for (guint i = 0; i < tools->len && pane->viewport->session->scene; i++) {
        Tool *tool = tools->pdata[i];
        if (tool->type->hover) {
            ToolPointer pointer = pointer_at(pane, x, y, modifiers);
            tool->type->hover(tool, &pointer);
        }
    }
}

bool pane_offer_key(Pane *pane, guint key, GdkModifierType modifiers)
{
    g_autoptr(GPtrArray) tools = tarn_active_tools(pane->viewport->session);
    for (guint i = 0; i < tools->len; i++) {
        Tool *tool = tools->pdata[i];
        if (tool->type->key &&
            tool->type->key(tool, key, modifiers & gtk_accelerator_get_default_mod_mask()))
            return true;
    }
    return false;
}
