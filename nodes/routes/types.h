/* Trails, tracks, roads, highways and railways: their presets, and the rules that each keeps. */
#pragma once

#include "nodes/node.h"
#include "nodes/routes/land.h"

enum { TARN_ROAD_TYPES = 4 };
extern const TarnPreset tarn_road_presets[TARN_ROAD_TYPES + 1];

/* For `derive`: the node type whose defaults are the preset of the `type` in values. made keeps
 * them. */
const TarnNodeType *tarn_derive_road_type(const TarnNodeType *descriptor, GVariant *values,
                                          const TarnNodeType *made[TARN_ROAD_TYPES]);

/* Of a pathfinder's node. One that has no parameter `type` is a "rail". */
const char *tarn_route_type_of(const TarnNode *node);
TarnRouteRules tarn_route_rules_of(const TarnNode *node);
