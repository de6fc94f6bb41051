/* Setting meshes along paths by rules. The members of a rule are the columns of path_meshes. */
#pragma once

#include "core/eval/stage.h"
#include "nodes/objects/kit.h"

typedef enum { PLACE_BENT, PLACE_RIGID, PLACE_UPRIGHT, PLACE_AT_ENDS } Placement;
typedef enum { SIDE_MIDDLE, SIDE_LEFT, SIDE_RIGHT, SIDE_BOTH } Side;
typedef enum { WHERE_GROUND, WHERE_BRIDGE, WHERE_TUNNEL, WHERE_OPEN, WHERE_ANY } Where;
typedef enum { STAND_ON_PATH, STAND_ON_TERRAIN, STAND_REACHING } Stand;

/* Rules that agree in this compete for the same places, by their ratios. */
typedef struct {
    const char *types; /* types and tags with commas between; empty for every path */
    const char *group;
    Where where;
    Placement placement;
    Side side;
    Stand stand;
    double offset_m, spacing_m, drop_m;
} Slot;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initialisers rely on this order
typedef struct {
    Slot slot;
    KitPiece piece;
    const TarnMesh *file; /* for KIT_FILE */
    const char *name;
    double ratio, scale, turn_deg, raise_m;
    bool fit_width;
} Rule;

/* The built-in rules for a value of STRUCTURES_PARAM, appended. It is in structures.c. */
void tarn_structure_rules(GArray *rules, int choice);

/* Yields the points for a stage whose inputs are paths and, optionally, a held ground. Returns
 * them, borrowed, or NULL. */
TarnResource *tarn_furnish(TarnRun *run, const GArray *rules, uint32_t seed);

bool tarn_slot_suits(const Slot *slot, const TarnFeature *path);
