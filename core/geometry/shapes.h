/* What vector wires carry: paths, areas or points, in world metres. Immutable once sealed. */
#pragma once

#include "core/base/resource.h"
#include "core/geometry/box_index.h"
#include "core/node/type.h"

/* A place on a path. From one knot to the next runs a cubic Bezier span, along which the width,
 * bank and falloff change evenly. With both handles zero, it is straight. */
typedef struct {
    double at[3];               /* z is a road's surface or a river's bed */
    double before[3], after[3]; /* the handles, relative to at */
    float width_m;
    float bank_deg;  /* positive lowers the right side */
    float falloff_m; /* how far beyond its edge it shapes the ground; 0 leaves that to the reader */
} TarnKnot;

typedef struct {
    guint first, count; /* of the corners. The last is joined to the first, and is not its copy. */
    bool hole;          /* in the last ring before it that is not one */
} TarnRing;

typedef struct {
    double x, y;
} TarnCorner;

typedef enum { TARN_ON_GROUND, TARN_ON_BRIDGE, TARN_IN_TUNNEL } TarnFooting;
extern const TarnChoice tarn_footings[];

/* One path, in its direction of travel, or one area. Paths meet where their end knots coincide. */
typedef struct {
    char *id; /* stable from edit to edit */
    GVariant
        *attributes;    /* an object. A path's `type` says what it is, such as "road" or "river". */
    guint first, count; /* a path's knots, at least two; or an area's rings */
    TarnFooting footing;
    bool draped;    /* a path that has no heights of its own: it lies on whatever ground there is */
    TarnBox bounds; /* a path's include half its width */
} TarnFeature;

/* What some of the points stand for. */
typedef struct {
    char *name;
    TarnResource *mesh;   /* its data is a TarnMesh; or NULL */
    GVariant *attributes; /* an object */
} TarnKind;

typedef struct {
    double at[3];
    float rotation[4]; /* a unit quaternion x, y, z, w in the world's axes */
    float scale[3];
    float tint[3]; /* multiplies the mesh's colours */
    uint32_t id;   /* stable from edit to edit */
    guint kind;
} TarnInstance;

#define TARN_PLAIN_INSTANCE                                                                        \
    ((TarnInstance){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}, .tint = {1, 1, 1}})

typedef struct {
    TarnDataType type;
    GArray *features;          /* paths or areas */
    GArray *knots;             /* of paths */
    GArray *rings, *corners;   /* of areas */
    GArray *kinds, *instances; /* points */
    TarnBoxIndex *index;       /* once sealed: of the features, or of the instances' places */
} TarnShapes;

TarnShapes *tarn_shapes_new(TarnDataType type);
void tarn_shapes_free(TarnShapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnShapes, tarn_shapes_free)

/* Each of these sinks attributes, which may be NULL. A feature's address holds until the next. */
TarnFeature *tarn_shapes_add_path(TarnShapes *paths, const char *id, GVariant *attributes,
                                  const TarnKnot *knots, guint count);
TarnFeature *tarn_shapes_add_area(TarnShapes *areas, const char *id, GVariant *attributes);
guint tarn_shapes_add_kind(TarnShapes *points, const char *name, TarnResource *mesh,
                           GVariant *attributes);

/* To the last area. Outlines are stored anticlockwise and holes clockwise, however they come. */
void tarn_shapes_add_ring(TarnShapes *areas, const TarnCorner *corners, guint count, bool hole);
void tarn_shapes_add_instance(TarnShapes *points, const TarnInstance *instance);

/* Copies from shapes of the same type. */
TarnFeature *tarn_shapes_copy_feature(TarnShapes *shapes, const TarnShapes *from, guint feature);
void tarn_shapes_append(TarnShapes *shapes, const TarnShapes *from);

/* Seals the shapes, and wraps them in a resource that owns them. */
TarnResource *tarn_shapes_seal(TarnShapes *shapes, TarnKey digest);

bool tarn_shapes_compare(const void *before, const void *after, GArray *boxes);

static inline const TarnFeature *tarn_shapes_feature(const TarnShapes *shapes, guint index)
{
    return &g_array_index(shapes->features, TarnFeature, index);
}

static inline const TarnKnot *tarn_path_knots(const TarnShapes *paths, const TarnFeature *path)
{
    return &g_array_index(paths->knots, TarnKnot, path->first);
}

static inline const TarnRing *tarn_area_rings(const TarnShapes *areas, const TarnFeature *area)
{
    return &g_array_index(areas->rings, TarnRing, area->first);
}

static inline const TarnCorner *tarn_ring_corners(const TarnShapes *areas, const TarnRing *ring)
{
    return &g_array_index(areas->corners, TarnCorner, ring->first);
}

static inline const TarnKind *tarn_shapes_kind(const TarnShapes *points, guint index)
{
    return &g_array_index(points->kinds, TarnKind, index);
}

static inline const TarnInstance *tarn_shapes_instance(const TarnShapes *points, guint index)
{
    return &g_array_index(points->instances, TarnInstance, index);
}

/* Positive if anticlockwise. */
double tarn_ring_area_m2(const TarnCorner *corners, guint count);
bool tarn_area_contains(const TarnShapes *areas, const TarnFeature *area, double x, double y);
