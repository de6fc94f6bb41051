/* Small sums that many parts need. */
#pragma once

#include <glib.h>

/* From 0 to 1 as t is, level at both ends and beyond them: GLSL's smoothstep(0, 1, t). */
static inline double tarn_ease(double t)
{
    t = CLAMP(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* For sorting, the least first. */
static inline int tarn_compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}
