/* Between TarnShapes and GEOS, which does the polygon work. */
#pragma once

#include "core/geometry/shapes.h"

#include <geos_c.h>

/* A GEOS context, for one thread. It owns every geometry that these functions return. */
typedef struct {
    GEOSContextHandle_t handle;
    GPtrArray *kept;
    char *fault; /* the last that GEOS reported, or NULL */
} TarnGeos;

TarnGeos *tarn_geos_new(void);
void tarn_geos_free(TarnGeos *geos);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnGeos, tarn_geos_free)

/* Takes the result of a GEOS call. In place of NULL, a failure, it returns an empty geometry. */
const GEOSGeometry *tarn_geos_keep(TarnGeos *geos, GEOSGeometry *geometry);

/* Destroys all that is kept, for long loops. */
void tarn_geos_forget(TarnGeos *geos);

/* These are valid, also where rings cross themselves or each other. */
const GEOSGeometry *tarn_geos_polygon(TarnGeos *geos, const TarnCorner *corners, guint count);
const GEOSGeometry *tarn_geos_area(TarnGeos *geos, const TarnShapes *areas,
                                   const TarnFeature *area);

const GEOSGeometry *tarn_geos_line(TarnGeos *geos, const TarnCorner *corners, guint count);

/* The ground that any of these geometries covers. */
const GEOSGeometry *tarn_geos_union(TarnGeos *geos, const GPtrArray *parts);

/* Adds a geometry's polygons as one area. Returns NULL, and adds nothing, if it has none. */
TarnFeature *tarn_geos_add_area(TarnGeos *geos, TarnShapes *areas, const char *id,
                                GVariant *attributes, const GEOSGeometry *geometry);

/* The TarnCorner of a line or ring. A ring's last is a copy of its first. */
GArray *tarn_geos_corners(TarnGeos *geos, const GEOSGeometry *line);
