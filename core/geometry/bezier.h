/* Measuring and sampling paths. A span is named by the knot that it starts at. */
#pragma once

#include "core/geometry/shapes.h"

typedef struct {
    double at[3];
    double tangent[3]; /* of length 1 on the map, so that its z is the grade */
    double curvature;  /* per metre on the map; positive turns left */
    double distance_m; /* on the map, from the path's start */
    float width_m, bank_deg, falloff_m;
    guint span;
    double t;
} TarnStation;

/* A straight span's inner two are at its thirds, so that t runs evenly along it. */
void tarn_span_controls(const TarnKnot *span, double controls[4][3]);
TarnStation tarn_span_at(const TarnKnot *span, double t); /* without distance_m and span */
double tarn_span_length_m(const TarnKnot *span);          /* on the map */
TarnBox tarn_span_bounds(const TarnKnot *span);           /* with half its width */

/* The t of the point that is nearest on the map. */
double tarn_span_nearest(const TarnKnot *span, double x, double y);

/* Makes the knot at t, and shortens the handles on either side so that the curve stays. */
TarnKnot tarn_span_split(TarnKnot *span, double t);

/* TarnStation at every knot and between them, at most spacing_m apart in space. */
GArray *tarn_path_stations(const TarnKnot *knots, guint count, double spacing_m);

/* Sets the handles for a smooth curve through the knots, whose height never overshoots them. */
void tarn_path_smooth(TarnKnot *knots, guint count);

typedef struct {
    guint feature;
    TarnStation station; /* without distance_m */
    double away_m;
} TarnNearest;

/* False if no path of these sealed ones comes within reach_m. */
bool tarn_paths_nearest(const TarnShapes *paths, double x, double y, double reach_m,
                        TarnNearest *nearest);
