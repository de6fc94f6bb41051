/* Transforms that nest. A turned part of a stretched whole is sheared, which no instance holds. */
#pragma once

#include "core/mesh/mesh.h"
#include "core/mesh/vector.h"

typedef struct {
    Vector axes[3]; /* what x, y and z become */
    Vector origin;
} Affine;

static inline Affine affine_scaling(Vector by)
{
    return (Affine){{vector(by.x, 0, 0), vector(0, by.y, 0), vector(0, 0, by.z)}};
}

static inline Vector affine_apply(const Affine *to, Vector point)
{
    Vector placed = to->origin;
    for (int i = 0; i < 3; i++)
        placed = vector_step(placed, to->axes[i], point.v[i]);
    return placed;
}

static inline Affine affine_within(const Affine *outer, const Affine *inner)
{
    Affine linear = {{outer->axes[0], outer->axes[1], outer->axes[2]}};
    return (Affine){{affine_apply(&linear, inner->axes[0]), affine_apply(&linear, inner->axes[1]),
                     affine_apply(&linear, inner->axes[2])},
                    affine_apply(outer, inner->origin)};
}

static inline Affine affine_of_instance(const TarnInstance *instance)
{
    Affine to = affine_scaling(VECTOR(instance->scale));
    for (int i = 0; i < 3; i++)
        tarn_instance_rotate(instance, to.axes[i].v, to.axes[i].v);
    to.origin = VECTOR(instance->at);
    return to;
}

/* How much it enlarges lengths along the ground. */
static inline double affine_spread(const Affine *to)
{
    return sqrt(vector_length(to->axes[0]) * vector_length(to->axes[1]));
}

/* An upright box. */
typedef struct {
    Vector low, high;
} Extent;

#define NO_EXTENT ((Extent){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})
#define UNIT_EXTENT ((Extent){{{-0.5, -0.5, 0}}, {{0.5, 0.5, 1}}})

static inline Extent extent_of_mesh(const TarnMesh *mesh)
{
    return (Extent){VECTOR(mesh->low), VECTOR(mesh->high)};
}

static inline Extent extent_union(Extent a, Extent b)
{
    for (int i = 0; i < 3; i++) {
        a.low.v[i] = MIN(a.low.v[i], b.low.v[i]);
        a.high.v[i] = MAX(a.high.v[i], b.high.v[i]);
    }
    return a;
}

/* Bits 0, 1 and 2 of corner choose the high side of x, y and z. */
static inline Vector extent_corner(Extent extent, int corner)
{
    return vector(corner & 1 ? extent.high.x : extent.low.x,
                  corner & 2 ? extent.high.y : extent.low.y,
                  corner & 4 ? extent.high.z : extent.low.z);
}

static inline Extent extent_placed(Extent extent, const Affine *to)
{
    Extent placed = {to->origin, to->origin};
    for (int from = 0; from < 3; from++)
        for (int i = 0; i < 3; i++) {
            double a = to->axes[from].v[i] * extent.low.v[from];
            double b = to->axes[from].v[i] * extent.high.v[from];
            placed.low.v[i] += MIN(a, b);
            placed.high.v[i] += MAX(a, b);
        }
    return placed;
}
