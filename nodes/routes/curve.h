/* From finished lines to paths: banked Bezier spans, split into ground, bridges and tunnels. */
#pragma once

#include "nodes/routes/land.h"

typedef struct {
    const char *id;
    GVariant *attributes;
    double bank_deg; /* in the tightest bends */
} TarnCurveStyle;

/* Adds the part of a line from first to last, which it passes through exactly. footings has one
 * for each of the line's points. The error says which limit the curve would break. */
bool tarn_add_curve(TarnShapes *paths, const TarnLand *land, const GArray *line, guint first,
                    guint last, const TarnFooting *footings, const TarnCurveStyle *style,
                    GError **error);
