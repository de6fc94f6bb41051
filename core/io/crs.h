/* Coordinate reference systems. Degrees on WGS 84 and Web Mercator are built in, and all others
 * need the GDAL module. An error gives only the cause. */
#pragma once

#include "core/base/grid.h"

#define TARN_DEGREES "EPSG:4326"
#define TARN_WEB_MERCATOR "EPSG:3857"

static const double tarn_earth_radius_m = 6378137;

typedef enum { TARN_CRS_TRUE_TO_SCALE, TARN_CRS_DEGREES, TARN_CRS_MERCATOR } TarnCrsKind;

/* The strings are interned. */
typedef struct {
    const char *text; /* EPSG:NUMBER or WKT; NULL if there is no system */
    const char *name;
    TarnCrsKind kind;
    double unit_m;
} TarnCrs;

bool tarn_crs_parse(const char *text, TarnCrs *crs, GError **error);

/* Points are east, then north. Those that have no place in the other system become NaN. */
bool tarn_crs_transform(const char *from, const char *to, double (*points)[2], size_t count,
                        GError **error);

/* A transverse Mercator that is true to scale round this longitude and latitude. Interned. */
const char *tarn_crs_local(const double degrees[2]);

/* Between a georeferenced world's metres and its system's coordinates. */
void tarn_world_to_crs(const TarnGeoreference *place, double point[2]);
void tarn_world_from_crs(const TarnGeoreference *place, double point[2]);

/* What the GDAL module exports as tarn_projector. */
typedef struct {
    bool (*parse)(const char *text, TarnCrs *crs, GError **error);
    bool (*transform)(const char *from, const char *to, double (*points)[2], size_t count,
                      GError **error);
} TarnProjector;
