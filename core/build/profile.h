/* A build's settings. A profile is a node with no ports, so that saving, undo, merging and --set
 * treat it like any other. The canvas and the layer view leave it out. */
#pragma once

#include "core/graph/graph.h"

/* The choices of its parameters, in their order. */
typedef enum {
    TARN_TARGET_GENERIC,
    TARN_TARGET_UNREAL,
    TARN_TARGET_UNITY,
    TARN_TARGET_TERRAIN3D,
    TARN_TARGET_HTERRAIN,
    TARN_TARGET_GLTF,
} TarnTargetKind;

typedef enum {
    TARN_HEIGHTS_USUAL,
    TARN_HEIGHTS_PNG,
    TARN_HEIGHTS_RAW,
    TARN_HEIGHTS_EXR,
    TARN_HEIGHTS_TIFF,
} TarnHeightFormat;

typedef enum { TARN_RANGE_FIT, TARN_RANGE_KEEP, TARN_RANGE_FIXED } TarnRangeRule;

typedef enum {
    TARN_WEIGHTS_USUAL,
    TARN_WEIGHTS_SEPARATE,
    TARN_WEIGHTS_SPLAT,
    TARN_WEIGHTS_CONTROL,
} TarnWeightFormat;

typedef enum {
    TARN_NORMALS_NONE,
    TARN_NORMALS_USUAL,
    TARN_NORMALS_GREEN_UP,
    TARN_NORMALS_GREEN_DOWN,
} TarnNormalFormat;

typedef enum { TARN_MESHES_USUAL, TARN_MESHES_GLB, TARN_MESHES_OBJ } TarnMeshChoice;

void tarn_profile_register(void);

GPtrArray *tarn_graph_profiles(const TarnGraph *graph); /* its nodes, borrowed */

/* The one that was last chosen in the window, else the first; or NULL. */
const TarnNode *tarn_graph_current_profile(const TarnGraph *graph);

/* By its name or id. The error lists those that there are. */
const TarnNode *tarn_graph_require_profile(const TarnGraph *graph, const char *name,
                                           GError **error);

/* Settings that belong to no graph and are not sealed: a copy of model, or else the defaults. */
TarnNode *tarn_profile_new(const TarnNode *model);

/* Adds a copy of model, which may be NULL, makes it the current one, and returns its id. */
const char *tarn_edit_add_profile(TarnGraph *graph, const char *name, const TarnNode *model);
void tarn_edit_choose_profile(TarnGraph *graph, const char *id);

char *tarn_profile_folder(const TarnGraph *graph, const char *typed); /* absolute */
int tarn_profile_size(const TarnNode *profile, const TarnWorld *world);
/* Whether it builds only a region, whose south-west corner and size are then given. */
bool tarn_profile_region(const TarnNode *profile, double corner_m[2], double size_m[2]);

/* Whether it has a range, kept or fixed; which is then copied. */
bool tarn_profile_range(const TarnNode *profile, double range_m[2]);

/* The range that it would keep for these heights: whole metres, with its headroom. */
void tarn_profile_widen(const TarnNode *profile, double range_m[2]);
void tarn_edit_set_profile_range(TarnGraph *graph, const char *id, const double range_m[2]);
