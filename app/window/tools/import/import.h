#pragma once

#include "app/window/tools/tool.h"
#include "nodes/files/importing.h"

/* What the active node's file was last loaded as; or NULL. Its data starts with a frame. */
static inline const TarnResource *import_loaded(const Tool *tool)
{
    const TarnNode *node = tarn_tool_node(tool);
    return node ? g_hash_table_lookup(tool->session->resources, node->id) : NULL;
}

GtkWidget *import_panel_new(Tool *tool, const TarnNode *node);
