/* The built-in meshes of roads and railways, for the nodes that make such paths. */
#pragma once

#include "nodes/node.h"

enum { TARN_BUILD_ALL, TARN_BUILD_STRUCTURES, TARN_BUILD_NONE };

/* clang-format off */
#define STRUCTURES_PARAM STRUCTURES_PARAM_AT(TARN_BUILD_ALL)
#define STRUCTURES_PARAM_AT(usual) \
    {"meshes", N_("Meshes"), N_("Which built-in meshes to place along it."), \
     CHOICES({"all", N_("All")}, {"structures", N_("Bridges and portals")}, {"none", N_("None")}), \
     .initial = (usual), .group = N_("Meshes")}

#define STRUCTURES_OUTPUT \
    {"meshes", N_("Meshes"), N_("Its surface, bridges and tunnel portals."), TARN_DATA_POINTS}
/* clang-format on */

/* Points for a product of paths, by the node's STRUCTURES_PARAM. A path whose `type` is "rail" gets
 * track and viaducts; "trail", "track", "road" and "highway" get a surface and girder bridges.
 * ground is the land before carving, on a fixed grid: piers stand on it. It may be no plane. */
TarnPlane tarn_expand_structures(TarnExpansion *expansion, TarnPlane paths, TarnPlane ground);
