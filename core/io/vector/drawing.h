/* What a vector file holds: GeoJSON, SVG, or whatever the GDAL module reads. */
#pragma once

#include "core/geometry/shapes.h"
#include "core/io/crs.h"

typedef enum {
    TARN_DRAWN_UNSAID, /* in numbers with no system */
    TARN_DRAWN_IN_CRS,
    TARN_DRAWN_IN_DEGREES_IF_THEY_FIT, /* GeoJSON, whose rule is often broken */
    TARN_DRAWN_IN_WORLD_METRES,
    TARN_DRAWN_ON_PAGE,
} TarnDrawnIn;

typedef struct {
    /* Not sealed, and in the file's coordinates with y up. A point with no height has NaN. */
    TarnShapes *paths, *areas, *points;
    TarnDrawnIn drawn_in;
    TarnCrs crs;
    TarnBox page;       /* of an SVG that has one; else no box */
    bool rough_heights; /* from a GPS receiver, or zero throughout */
    guint skipped;      /* things that are no path, area or point */
    GHashTable *kinds;  /* of the points: their attributes as JSON, to their number plus 1 */
} TarnDrawing;

TarnDrawing *tarn_drawing_read(const char *path, GError **error);
void tarn_drawing_free(TarnDrawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnDrawing, tarn_drawing_free)

bool tarn_path_names_drawing(const char *path); /* by its ending, or if need be by its start */

/* Every place in it, with the ends of the Bezier handles, as double[2]; and the way back. */
GArray *tarn_drawing_places(const TarnDrawing *drawing);
void tarn_drawing_set_places(TarnDrawing *drawing, const GArray *places);

/* For this folder. An error gives only the cause. */
bool tarn_check_drawn_points(size_t count, GError **error);
bool tarn_drawing_check_size(const TarnDrawing *drawing, size_t more_points, GError **error);
bool tarn_drawing_add_geojson(TarnDrawing *drawing, GVariant *json, GError **error);
bool tarn_drawing_add_geometry(TarnDrawing *drawing, GVariant *geometry, const char *id,
                               GVariant *attributes, GError **error);
bool tarn_drawing_add_svg(TarnDrawing *drawing, GBytes *bytes, GError **error);
