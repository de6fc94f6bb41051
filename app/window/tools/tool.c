/* What any tool may ask of the session and the viewport. */
#include "app/window/tools/tool.h"

const TarnNode *tarn_tool_node(const Tool *tool)
{
    const TarnNode *node = tool->session->document ? tarn_session_active(tool->session) : NULL;
    return node && node->type && tool->type->serves(node) ? node : NULL;
}

void tarn_tool_redraw(const Tool *tool)
{
    gtk_widget_queue_draw(tool->viewport->solid.area);
    gtk_widget_queue_draw(tool->viewport->map.area);
}

const TarnShapes *tarn_tool_shapes(const Tool *tool, const char *port)
{
    const TarnNode *node = tarn_session_active(tool->session);
    return node && tool->session->scene
               ? tarn_scene_shapes(tool->session->scene, (TarnPortName){node->id, port})
               : NULL;
}

const TarnGround *tarn_tool_ground(const Tool *tool, TarnGround *memory)
{
    const TarnSession *session = tool->session;
    const TarnPicture *heights = session->scene ? session->scene->height : NULL;
    if (session->wish.probe.node)
        heights = session->probed_node == session->wish.probe.node ? session->probe : NULL;
    if (!heights || !heights->values ||
        tarn_rect_count(heights->rect) != tarn_grid_count(heights->grid))
        return NULL;
    *memory = (TarnGround){heights->grid,
                           {tarn_world_step_m(&session->graph->world, heights->grid, 0),
                            tarn_world_step_m(&session->graph->world, heights->grid, 1)},
                           heights->values};
    return memory;
}

void tarn_tool_take_pointer(const Tool *tool)
{
    if (tool->viewport->tool >= TOOL_SUN)
        viewport_choose_tool(tool->viewport, TOOL_ORBIT);
}

const TarnCommand *tarn_tool_command(const Tool *tool, const TarnCommand *commands, guint key,
                                     GdkModifierType modifiers)
{
    return key == GDK_KEY_Escape && tool->viewport->tool != TOOL_ORBIT
               ? NULL
               : tarn_commands_find(commands, key, modifiers);
}

static double pixels_from(const ToolPointer *pointer, const double pixel[2])
{
    return hypot(pixel[0] - pointer->pixel[0], pixel[1] - pointer->pixel[1]);
}

double tarn_pixels_to(const ToolPointer *pointer, const double place_m[3])
{
    double pixel[2];
    return pane_from_space(pointer->pane, place_m, pixel) ? pixels_from(pointer, pixel) : INFINITY;
}

double tarn_pixels_to_ground(const ToolPointer *pointer, double x_m, double y_m)
{
    double pixel[2];
    return pane_from_ground(pointer->pane, (double[]){x_m, y_m}, pixel)
               ? pixels_from(pointer, pixel)
               : INFINITY;
}

bool tarn_pointers_enclose(const ToolPointer *from, const ToolPointer *to, const double place_m[3])
{
    double pixel[2];
    bool inside = pane_from_space(from->pane, place_m, pixel);
    for (int axis = 0; inside && axis < 2; axis++)
        inside = (pixel[axis] - from->pixel[axis]) * (pixel[axis] - to->pixel[axis]) <= 0;
    return inside;
}
