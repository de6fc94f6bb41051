/* The small languages in SVG's attributes: path data and transforms. */
#pragma once

#include "core/geometry/shapes.h"

typedef struct {
    GArray *knots; /* TarnKnot, at least two. A closed one ends where it starts. */
    bool closed;
} SvgSubpath;

/* x' = a x + c y + e, and y' = b x + d y + f. */
typedef struct {
    double a, b, c, d, e, f;
} SvgMatrix;

/* Skips spaces and commas, and reads a number if one follows. */
bool svg_read_number(const char **text, double *number);

GArray *svg_parse_path(const char *data, SvgMatrix matrix, GError **error); /* of SvgSubpath */

/* Makes the transforms in text act before those in matrix. */
bool svg_parse_transform(const char *text, SvgMatrix *matrix, GError **error);
