/* The button that turns found or imported paths into a drawn network. */
#include "app/window/tools/tool.h"

#include "app/window/widgets.h"
#include "core/network/edit.h"

static bool serves(const TarnNode *node)
{
    return tarn_node_editable_port(node) != NULL;
}

static const TarnShapes *paths_of(const Tool *tool)
{
    const TarnNode *node = tarn_tool_node(tool);
    const char *port = tarn_node_editable_port(node);
    const TarnShapes *paths = port ? tarn_tool_shapes(tool, port) : NULL;
    return paths && paths->features->len ? paths : NULL;
}

static void make_editable(Tool *tool)
{
    TarnSession *session = tool->session;
    const TarnShapes *paths = paths_of(tool);
    if (!paths) {
        tarn_session_notify(session, _("There are no paths to edit yet."));
        return;
    }
    const char *id = tarn_session_active(session)->id;
    TarnEdit edit = tarn_session_edit(session, _("Make editable"));
    tarn_edit_make_editable(edit.graph, id, paths, "network", &edit.error);
    tarn_edit_finish_and_select(&edit, id);
}

static GtkWidget *make_panel(Tool *tool, const TarnNode *node)
{
    GtkWidget *button = g_object_new(
        GTK_TYPE_BUTTON, "label", _("Make editable"), "name", "make-editable", "tooltip-text",
        _("Replaces this node by drawn paths of the same shape, whose points you can move."), NULL);
    on(button, "clicked", make_editable, tool);
    return button;
}

const TarnNodeTool tarn_route_tool = {serves, .panel = make_panel};
