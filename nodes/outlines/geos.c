#include "nodes/outlines/geos.h"

static void note_fault(const char *message, void *data)
{
    TarnGeos *geos = data;
    g_free(geos->fault);
    geos->fault = g_strdup(message);
}

TarnGeos *tarn_geos_new(void)
{
    TarnGeos *geos = g_new(TarnGeos, 1);
    *geos = (TarnGeos){GEOS_init_r(), g_ptr_array_new()};
    GEOSContext_setErrorMessageHandler_r(geos->handle, note_fault, geos);
    return geos;
}

void tarn_geos_forget(TarnGeos *geos)
{
    for (guint i = 0; i < geos->kept->len; i++)
        GEOSGeom_destroy_r(geos->handle, geos->kept->pdata[i]);
    g_ptr_array_set_size(geos->kept, 0);
}

void tarn_geos_free(TarnGeos *geos)
{
    tarn_geos_forget(geos);
    g_ptr_array_unref(geos->kept);
    GEOS_finish_r(geos->handle);
    g_free(geos->fault);
    g_free(geos);
}

const GEOSGeometry *tarn_geos_keep(TarnGeos *geos, GEOSGeometry *geometry)
{
    geometry = geometry ? geometry : GEOSGeom_createEmptyPolygon_r(geos->handle);
    g_ptr_array_add(geos->kept, geometry);
    return geometry;
}

static GEOSCoordSequence *new_sequence(TarnGeos *geos, const TarnCorner *corners, guint count,
                                       bool closed)
{
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(geos->handle, count + closed, 2);
    for (guint i = 0; i < count + closed; i++)
        GEOSCoordSeq_setXY_r(geos->handle, sequence, i, corners[i % count].x, corners[i % count].y);
    return sequence;
}

const GEOSGeometry *tarn_geos_line(TarnGeos *geos, const TarnCorner *corners, guint count)
{
    GEOSCoordSequence *sequence = new_sequence(geos, corners, count, false);
    return tarn_geos_keep(geos, GEOSGeom_createLineString_r(geos->handle, sequence));
}

static GEOSGeometry *new_ring(TarnGeos *geos, const TarnCorner *corners, guint count)
{
    return count < 3 ? NULL
                     : GEOSGeom_createLinearRing_r(geos->handle,
                                                   new_sequence(geos, corners, count, true));
}

/* Takes the rings. Mending by structure keeps both lobes of a bow tie, and drops what is flat. */
static const GEOSGeometry *valid_polygon(TarnGeos *geos, GEOSGeometry *outline,
                                         GEOSGeometry **holes, guint hole_count)
{
    GEOSContextHandle_t handle = geos->handle;
    const GEOSGeometry *polygon = tarn_geos_keep(
        geos, outline ? GEOSGeom_createPolygon_r(handle, outline, holes, hole_count) : NULL);
    if (GEOSisValid_r(handle, polygon) == 1)
        return polygon;
    GEOSMakeValidParams *how = GEOSMakeValidParams_create_r(handle);
    GEOSMakeValidParams_setMethod_r(handle, how, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(handle, how, 0);
    polygon = tarn_geos_keep(geos, GEOSMakeValidWithParams_r(handle, polygon, how));
    GEOSMakeValidParams_destroy_r(handle, how);
    return polygon;
}

const GEOSGeometry *tarn_geos_polygon(TarnGeos *geos, const TarnCorner *corners, guint count)
{
    return valid_polygon(geos, new_ring(geos, corners, count), NULL, 0);
}

const GEOSGeometry *tarn_geos_union(TarnGeos *geos, const GPtrArray *parts)
{
    guint count = parts->len;
    if (count < 2)
        return count ? parts->pdata[0] : tarn_geos_keep(geos, NULL);
    g_autoptr(GPtrArray) copies = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(copies, GEOSGeom_clone_r(geos->handle, parts->pdata[i]));
    const GEOSGeometry *all =
        tarn_geos_keep(geos, GEOSGeom_createCollection_r(geos->handle, GEOS_GEOMETRYCOLLECTION,
                                                         (GEOSGeometry **)copies->pdata, count));
    return tarn_geos_keep(geos, GEOSUnaryUnion_r(geos->handle, all));
}

const GEOSGeometry *tarn_geos_area(TarnGeos *geos, const TarnShapes *areas, const TarnFeature *area)
{
    const TarnRing *rings = tarn_area_rings(areas, area);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < area->count;) {
        GEOSGeometry *outline = new_ring(geos, tarn_ring_corners(areas, &rings[i]), rings[i].count);
        g_autoptr(GPtrArray) holes = g_ptr_array_new();
        for (i++; i < area->count && rings[i].hole; i++) {
            GEOSGeometry *hole =
                outline ? new_ring(geos, tarn_ring_corners(areas, &rings[i]), rings[i].count)
                        : NULL;
            if (hole)
                g_ptr_array_add(holes, hole);
        }
        g_ptr_array_add(
            parts, (void *)valid_polygon(geos, outline, (GEOSGeometry **)holes->pdata, holes->len));
    }
    return tarn_geos_union(geos, parts);
}

GArray *tarn_geos_corners(TarnGeos *geos, const GEOSGeometry *line)
{
    const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(geos->handle, line);
    guint count = 0;
    GEOSCoordSeq_getSize_r(geos->handle, sequence, &count);
    GArray *corners = g_array_sized_new(FALSE, FALSE, sizeof(TarnCorner), count);
    for (guint i = 0; i < count; i++) {
        TarnCorner corner;
        GEOSCoordSeq_getXY_r(geos->handle, sequence, i, &corner.x, &corner.y);
        g_array_append_val(corners, corner);
    }
    return corners;
}

static void add_ring(TarnGeos *geos, TarnShapes *areas, const GEOSGeometry *ring, bool hole)
{
    g_autoptr(GArray) corners = tarn_geos_corners(geos, ring);
    tarn_shapes_add_ring(areas, (TarnCorner *)(void *)corners->data, corners->len, hole);
}

TarnFeature *tarn_geos_add_area(TarnGeos *geos, TarnShapes *areas, const char *id,
                                GVariant *attributes, const GEOSGeometry *geometry)
{
    GEOSContextHandle_t handle = geos->handle;
    g_autoptr(GVariant) held = attributes ? g_variant_ref_sink(attributes) : NULL;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)geometry);
    TarnFeature *area = NULL;
    for (guint next = 0; next < queue->len; next++) {
        const GEOSGeometry *part = queue->pdata[next];
        int type = GEOSGeomTypeId_r(handle, part);
        if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION)
            for (int i = 0; i < GEOSGetNumGeometries_r(handle, part); i++)
                g_ptr_array_add(queue, (void *)GEOSGetGeometryN_r(handle, part, i));
        if (type != GEOS_POLYGON || GEOSisEmpty_r(handle, part))
            continue;
        area = area ? area : tarn_shapes_add_area(areas, id, held);
        add_ring(geos, areas, GEOSGetExteriorRing_r(handle, part), false);
        for (int i = 0; i < GEOSGetNumInteriorRings_r(handle, part); i++)
            add_ring(geos, areas, GEOSGetInteriorRingN_r(handle, part, i), true);
    }
    return area;
}
