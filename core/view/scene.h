/* All that the viewport needs in order to draw one node of one snapshot. */
#pragma once

#include "core/eval/engine.h"
#include "core/finish/finish.h"
#include "core/layers/layers.h"
#include "core/view/picture.h"
#include "core/view/scene_shapes.h"

typedef struct {
    TarnPortName port; /* interned. With no node: the Height and Colour outputs together. */
    bool before;       /* shows what lies beneath the node instead */
    bool mapped;       /* also makes the flat, shaded map */
    bool forgiving;    /* passes over a layer that cannot load, if something lies beneath it */
    double sun_azimuth_deg, sun_elevation_deg;
    bool solo;          /* of a material, its weight alone */
    const char *edited; /* a node whose shapes are wanted even if it is not viewed; or NULL */
} TarnView;

#define TARN_USUAL_VIEW ((TarnView){.sun_azimuth_deg = 272, .sun_elevation_deg = 28})

/* Immutable. A picture that does not apply is NULL. */
typedef struct {
    TarnWorld world;
    TarnView view;
    TarnPicture *height;
    TarnPicture *paint; /* a colour, or a field with its heat map */
    TarnPicture *light; /* red: how much of the sun shows; green: of the sky */
    TarnPicture *water; /* depths, with the velocity in red and green */
    TarnPicture *blend; /* the materials' weights: see tarn_material_view_blend */
    GArray *finishes;   /* TarnFinish, with blend */
    TarnPicture *map;
    GArray *shapes;   /* TarnSceneShapes; empty in a scene of a rectangle */
    GArray *patched;  /* TarnBox: what alone was recomputed, where that was not everything */
    bool stale;       /* it was made in haste, from some older global results */
    const char *unit; /* of paint's values */
    char *problem;    /* why the node cannot be shown */
} TarnScene;

TarnScene *tarn_scene_ref(TarnScene *scene); /* takes NULL */
void tarn_scene_unref(TarnScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnScene, tarn_scene_unref)

const TarnShapes *tarn_scene_shapes(const TarnScene *scene, TarnPortName port); /* or NULL */
bool tarn_scene_looks_like(const TarnScene *a, const TarnScene *b);

/* A view of a graph, ready to be made into scenes of any size. */
typedef struct TarnStaging TarnStaging;

TarnStaging *tarn_staging_new(const TarnLayers *layers, const TarnView *view, TarnShelf *shelf);
void tarn_staging_free(TarnStaging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnStaging, tarn_staging_free)

/* Its nodes are the graph's, in the same order, and then some of its own. */
const TarnSnapshot *tarn_staging_snapshot(const TarnStaging *staging);

/* Goes on without a node that has failed while running, so that the rest can be shown. */
void tarn_staging_set_aside(TarnStaging *staging, const TarnFault *fault);

/* While this is on, scenes may be stale. */
void tarn_staging_hurry(TarnStaging *staging, bool hurried);

/* While this is on, or it is hurried, scenes lack the shapes of other nodes that are not at hand.
 */
void tarn_staging_rough(TarnStaging *staging, bool rough);

/* The work that a scene would take, in samples copied. rect may be empty, and previous NULL. */
double tarn_staging_estimate(TarnStaging *staging, TarnEngine *engine, TarnGrid grid, TarnRect rect,
                             const TarnScene *previous);

/* Takes what has not changed from previous. With a rect in options, it has no light or water. */
TarnScene *tarn_staging_make_scene(TarnStaging *staging, TarnEngine *engine, TarnGrid grid,
                                   const TarnRequest *options, const TarnScene *previous,
                                   GError **error);

/* As tarn_graph_output_meaning, but a field in a mask's stack counts as a mask. */
TarnMeaning tarn_view_meaning(const TarnLayers *layers, TarnPortName port);

/* Registers the internal node types that scenes use. */
void tarn_view_register(void);
extern const char *const tarn_light_type_key;
