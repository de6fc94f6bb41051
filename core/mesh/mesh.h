/* Triangles in metres, in the world's axes: x east, y north, z up. Immutable once sealed.
 * core/mesh/solids.h builds them, and core/mesh/load.h reads them from files. */
#pragma once

#include "core/geometry/shapes.h"

typedef struct {
    float at[3];
    float normal[3];   /* of length 1 */
    float uv[2];       /* from the texture's top left corner; it repeats */
    uint8_t colour[4]; /* sRGB and alpha; multiplies the texture */
} TarnVertex;

/* All zero means none. */
typedef struct {
    GBytes *file; /* a PNG or a JPEG */
    GBytes *rgba; /* sRGB, top row first; NULL if it is only to be written */
    int width, height;
    bool cut_out; /* there is a hole where alpha is under a half */
    TarnKey digest;
} TarnTexture;

/* A run of triangles with one material. */
typedef struct {
    guint first, count; /* of the indices */
    TarnTexture texture;
    bool two_sided;
} TarnMeshPart;

/* How a mesh was made from bent copies of another; see core/mesh/bend.h. */
typedef struct {
    TarnResource *source; /* or NULL */
    guint joints;         /* of each copy */
    GArray *poses;        /* TarnInstance, for each joint of each copy */
} TarnBending;

typedef struct {
    GArray *vertices;      /* TarnVertex */
    GArray *indices;       /* uint32_t, three a triangle, anticlockwise as seen from outside */
    GArray *parts;         /* TarnMeshPart, which cover the indices in order */
    float low[3], high[3]; /* the bounds, once measured or sealed */
    TarnBending bending;
} TarnMesh;

TarnMesh *tarn_mesh_new(void);
void tarn_mesh_free(TarnMesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnMesh, tarn_mesh_free)

static inline TarnVertex *tarn_mesh_vertex(const TarnMesh *mesh, guint index)
{
    return &g_array_index(mesh->vertices, TarnVertex, index);
}

static inline const TarnVertex *tarn_mesh_corner(const TarnMesh *mesh, guint index)
{
    return tarn_mesh_vertex(mesh, g_array_index(mesh->indices, uint32_t, index));
}

static inline const TarnMeshPart *tarn_mesh_part(const TarnMesh *mesh, guint index)
{
    return &g_array_index(mesh->parts, TarnMeshPart, index);
}

static inline guint tarn_mesh_triangles(const TarnMesh *mesh)
{
    return mesh->indices->len / 3;
}

/* The material of the triangles that follow. At first they have no texture, and one side. */
void tarn_mesh_use(TarnMesh *mesh, const TarnTexture *texture, bool two_sided); /* takes NULL */
void tarn_mesh_use_picture(TarnMesh *mesh, const uint8_t *rgba, int width, int height); /* opaque */

guint tarn_mesh_add_vertex(TarnMesh *mesh, const TarnVertex *vertex); /* its index */
void tarn_mesh_add_triangle(TarnMesh *mesh, guint a, guint b, guint c);

/* Scales, turns, moves and tints the vertices from first on: note mesh->vertices->len, add some
 * solids, then place them. Scales must be positive. */
void tarn_mesh_place(TarnMesh *mesh, guint first, const TarnInstance *placement);
void tarn_mesh_append(TarnMesh *mesh, const TarnMesh *from,
                      const TarnInstance *placement /* or NULL */);

/* Joins the parts that have the same material, and sets the bounds. */
void tarn_mesh_measure(TarnMesh *mesh);

/* Measures it, and wraps it in a resource that owns it, under the digest of its contents. That is
 * what a TarnKind holds. */
TarnResource *tarn_mesh_seal(TarnMesh *mesh);

/* Instances. */

/* Turns anticlockwise about z, as seen from above. */
void tarn_instance_turn(TarnInstance *instance, double angle_rad);

/* The rotation that takes x, y and z to these, which are right-handed and of length 1. */
void tarn_instance_orient(TarnInstance *instance, const double axes[3][3]);

void tarn_instance_rotate(const TarnInstance *instance, const double offset[3], double turned[3]);
void tarn_instance_apply(const TarnInstance *instance, const float point[3], double placed[3]);
