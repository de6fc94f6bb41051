/* Points and their meshes as files for engines. Each file is written to its temporary name, and
 * the caller commits it. glTF has the axes and origin of core/mesh/terrain.h. */
#pragma once

#include "core/base/new_file.h"
#include "core/mesh/mesh.h"

typedef struct TarnProps TarnProps;

TarnProps *tarn_props_new(const TarnShapes *points); /* which must outlive it */
void tarn_props_free(TarnProps *props);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnProps, tarn_props_free)

/* A loading block: a square of the world, counted from its south-west corner. A block holds the
 * props whose places lie in it; those beyond the world go to the nearest. */
typedef struct {
    int column, row;
    GArray *members; /* guint */
} TarnBlock;

/* The TarnBlock that hold something, row by row. With block_m 0, one holds all. */
GArray *tarn_props_blocks(const TarnProps *props, const TarnWorld *world, double block_m);

typedef enum {
    TARN_BAKE_NODES,     /* an object for each prop, sharing meshes: opens anywhere */
    TARN_BAKE_INSTANCED, /* EXT_mesh_gpu_instancing, which Blender reads since 4.0 */
    TARN_BAKE_BY_TYPE,   /* one mesh for each kind's name */
    TARN_BAKE_COMBINED,  /* one mesh */
    TARN_BAKE_SKINNED,   /* as nodes, but bent pieces too share their source mesh, with joints */
} TarnBaking;
extern const TarnChoice tarn_bakings[]; /* for a parameter, in that order */

/* A GLB. A NULL block means all. Kinds with no mesh become empty objects. */
bool tarn_props_write_glb(const TarnProps *props, const TarnBlock *block, TarnBaking baking,
                          const TarnNewFile *file, GError **error);

typedef enum {
    TARN_AXES_WORLD,  /* metres; x east, y north, z up */
    TARN_AXES_UNREAL, /* centimetres; x east, y south, z up */
    TARN_AXES_UNITY,  /* metres; x east, y up, z north */
    TARN_AXES_GLTF,   /* metres; x east, y up, z south: Godot too */
} TarnAxes;

/* An instance list. origin_m is the place in the world where the engine has its origin. */
bool tarn_props_write_csv(const TarnProps *props, const TarnBlock *block, TarnAxes axes,
                          const double origin_m[3], const TarnNewFile *file, GError **error);

/* The models that a list's `model` column names, each with a mesh to write as a GLB of its own.
 * The names are distinct, and hold only ASCII letters, digits, - and _. */
guint tarn_props_model_count(const TarnProps *props);
const char *tarn_props_model_name(const TarnProps *props, guint model);
bool tarn_props_write_model(const TarnProps *props, guint model, const TarnNewFile *file,
                            GError **error);
