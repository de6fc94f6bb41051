/* The area that SVG's fill rules make of a shape's subpaths. */
#pragma once

#include "core/io/vector/svg_path.h"

typedef struct {
    bool even_odd;
    bool closes; /* an open subpath counts too */
} SvgFill;

/* Adds none if they enclose nothing. The error gives only the cause. */
bool svg_add_area(TarnShapes *areas, const GArray *subpaths, SvgFill fill, const char *id,
                  GVariant *attributes, GError **error);
