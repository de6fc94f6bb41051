/* Reading a plane through an affine map, for the nodes that move the land about. */
#pragma once

#include "nodes/node.h"

/* What lies beyond the world's edge. In the order of shaders/filters/affine.comp. */
typedef enum { TARN_BEYOND_EXTEND, TARN_BEYOND_MIRROR, TARN_BEYOND_TILE } TarnBeyond;

/* The result at a point p, in metres, is the plane at from + matrix * (p - to). */
typedef struct {
    double matrix[2][2];
    double from[2], to[2];
} TarnAffine;

TarnPlane tarn_expand_affine(TarnExpansion *expansion, TarnPlane plane, const TarnAffine *map,
                             TarnBeyond beyond);
