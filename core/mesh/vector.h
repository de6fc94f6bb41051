/* Three doubles by value, for mesh code that must stay exact far from the world's corner. */
#pragma once

#include <math.h>

typedef union {
    struct {
        double x, y, z;
    };
    double v[3];
} Vector;

static inline Vector vector(double x, double y, double z)
{
    return (Vector){{x, y, z}};
}

/* From any array of three numbers. */
#define VECTOR(array) vector((array)[0], (array)[1], (array)[2])

/* For tarn_instance_orient. */
#define VECTOR_AXES(a, b, c)                                                                       \
    ((const double[3][3]){{(a).x, (a).y, (a).z}, {(b).x, (b).y, (b).z}, {(c).x, (c).y, (c).z}})

static inline void vector_store(Vector a, float to[3])
{
    for (int i = 0; i < 3; i++)
        to[i] = (float)a.v[i];
}

/* a + b × by */
static inline Vector vector_step(Vector a, Vector b, double by)
{
    return vector(a.x + b.x * by, a.y + b.y * by, a.z + b.z * by);
}

static inline Vector vector_minus(Vector a, Vector b)
{
    return vector_step(a, b, -1);
}

static inline Vector vector_times(Vector a, double by)
{
    return vector(a.x * by, a.y * by, a.z * by);
}

static inline Vector vector_mix(Vector a, Vector b, double share)
{
    return vector_step(a, vector_minus(b, a), share);
}

static inline double vector_dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector vector_cross(Vector a, Vector b)
{
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vector_length(Vector a)
{
    return sqrt(vector_dot(a, a));
}

/* Upward, if a has no direction. */
static inline Vector vector_unit(Vector a)
{
    double length = vector_length(a);
    return length > 1e-30 && isfinite(length) ? vector_times(a, 1 / length) : vector(0, 0, 1);
}
