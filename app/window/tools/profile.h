/* What the tools that show or edit paths share. */
#pragma once

#include "app/window/tools/tool.h"
#include "core/geometry/ground.h"

/* The ground beneath the active node, before it carves that; or NULL. It is described in memory,
 * and holds until the main loop runs again. */
const TarnGround *tarn_tool_ground(const Tool *tool, TarnGround *memory);
