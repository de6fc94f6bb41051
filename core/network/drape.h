/* Giving paths the heights of the ground that they lie on. */
#pragma once

#include "core/geometry/bezier.h"
#include "core/geometry/ground.h"

/* Appends the span from the last of knots to end, which leaves that knot along `after`. With a
 * spacing, knots about so far apart come between, at the ground's height plus a clearance that
 * changes evenly from one end's to the other's. On the map the curve stays as it is. */
void tarn_path_extend(GArray *knots, const double after[3], TarnKnot end, const TarnGround *ground,
                      double spacing_m);

/* How many spans that makes of one, and the height that it gives the knot at t. */
guint tarn_span_steps(const TarnKnot *span, double spacing_m);
double tarn_span_draped_z(const TarnKnot *span, double t, const TarnGround *ground);

void tarn_handle_grade(double handle[3], double grade); /* sets its z */

/* The grade at a knot between two spans: smooth, and such that the height never overshoots. */
double tarn_grade_between(double rise_before_m, double before_m, double rise_after_m,
                          double after_m);

/* Sets the handles' z by that rule. The ends take their own span's grade. */
void tarn_path_grade(TarnKnot *knots, guint count);

/* A span's length on the map, to within a few in a hundred. */
double tarn_span_rough_length_m(const TarnKnot *span);

/* A copy in which the paths that were draped have the ground's heights. */
TarnShapes *tarn_paths_drape(const TarnShapes *paths, const TarnGround *ground, double spacing_m);
