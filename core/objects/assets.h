/* All that a project's objects can be: its asset nodes, the files in use and the built-in shapes.
 * Prefabs are flattened, so each asset lists every behaviour that it has at any depth. */
#pragma once

#include "core/eval/shelf.h"
#include "core/objects/affine.h"
#include "core/objects/objects.h"

typedef struct {
    const char *name; /* interned */
    TarnShape shape;
    TarnResource *source; /* borrowed: the mesh or the relief, for those shapes */
    Affine to;            /* from the source to the object */
    TarnWrites writes;
    TarnCombine combine;
    double value, coverage, fade;
    double falloff_m; /* at the object's scale 1 */
    bool exposed, fits;
} TarnBehaviour;

typedef struct {
    const char *id; /* of its node, interned; or NULL */
    char *name;
    char *problem;      /* what of it is missing or damaged; or NULL */
    TarnResource *mesh; /* what stands in the view, with that of its parts; or NULL */
    GArray *behaviours; /* TarnBehaviour */
    Extent extent;      /* of its mesh and behaviours */

    TarnResource *own; /* borrowed: the mesh without its parts; or NULL */
    const char *file;  /* of that mesh */
    char **kinds;      /* patterns for the names of the points that it stands for; or NULL */
} TarnAsset;

typedef struct TarnAssets TarnAssets;

/* The load function of the nodes that hold objects. It never fails: what is lost is a warning. */
TarnResource *tarn_assets_load(TarnLoading *loading, GError **error);
const TarnAssets *tarn_assets_of(const TarnResource *loaded);

/* NULL for a file or a prefab that no node of the loaded graph uses. */
const TarnAsset *tarn_assets_find(const TarnAssets *assets, const TarnUse *use);

/* Appends the behaviours with this interned name that a kind of point has. use is the one that its
 * attributes give. */
void tarn_assets_subscribe(const TarnAssets *assets, const TarnKind *kind, TarnUse use,
                           const char *name, GArray *behaviours);

GPtrArray *tarn_assets_behaviour_names(const TarnAssets *assets); /* interned and sorted */

Extent tarn_behaviour_extent(const TarnBehaviour *behaviour); /* of its source */
bool tarn_asset_file_is_mesh(const char *path);               /* any other is a picture */
