/* Areas that are drawn by hand: rows of a table, each with its corners, a value and a soft edge. */
#pragma once

#include "core/geometry/shapes.h"
#include "core/graph/graph.h"

enum { TARN_AREA_CORNERS, TARN_AREA_VALUE, TARN_AREA_SOFTNESS, TARN_AREA_ROUNDED };
extern const TarnParam tarn_area_columns[];

/* clang-format off */
#define TARN_AREAS_PARAM \
    {"areas", N_("Areas"), N_("What is drawn. Later areas lie over earlier ones."), \
     TARN_PARAM_TABLE, .initial_json = "[]", .own_editor = true, .columns = tarn_area_columns}
/* clang-format on */

bool tarn_node_has_drawn_areas(const TarnNode *node);

/* These two give TarnCorner. An outline follows the curve of a rounded area, and has
 * TARN_AREA_PIECES corners for each that was drawn. */
enum { TARN_AREA_PIECES = 8 };
GArray *tarn_area_corners(GVariant *row);
GArray *tarn_area_outline(GVariant *row);

/* The rows that enclose any ground, with the attributes `value` and `softness_m`. Not sealed. */
TarnShapes *tarn_areas_trace(GVariant *rows);

/* Paint, as tarn_paint_rasterise gives it: each area's value within it, fading outward. */
bool tarn_areas_rasterise(const TarnShapes *traced, const TarnWorld *world, TarnGrid grid,
                          TarnRect rect, float *planes);

/* Drops the corners of a freehand loop that stray no more than this from the others' line. */
void tarn_corners_simplify(GArray *corners, double tolerance_m);

/* Floating rows: a new one with a random id, and a changed copy. */
GVariant *tarn_area_new(const GArray *corners, double value, double softness_m, bool rounded);
GVariant *tarn_area_with_corners(GVariant *row, const GArray *corners);
