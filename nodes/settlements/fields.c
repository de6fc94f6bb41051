/* The country is parted into furlongs, those into strips, and the town is cut out of them. */
#include "nodes/settlements/fields.h"

#include "core/geometry/bezier.h"
#include "nodes/outlines/geos.h"

static const double furlong_m = 200;
static const double least_m2 = 450;
static const double steepest = 0.36;
static const double hedge_m = 1.5; /* on each side of a border */

/* Something that is cut out of the fields. */
typedef struct {
    const TarnShapes *shapes;
    const TarnFeature *feature;
    guint first, count; /* of the farmer's points: its line, or its corners */
    double margin_m;
    const GEOSGeometry *geometry; /* once it is needed */
} Cut;

typedef struct {
    TarnRun *run;
    const TownPlan *plan;
    TarnShapes *fields;
    TarnGeos *lasting, *geos; /* for the cuts, and for one field */
    GArray *cuts, *points;
    TownBins *bins; /* of the cuts */
} Farmer;

static void add_cuts(Farmer *farmer, const TarnShapes *shapes)
{
    for (guint i = 0; i < shapes->features->len; i++) {
        const TarnFeature *feature = tarn_shapes_feature(shapes, i);
        Cut cut = {shapes, feature, farmer->points->len};
        if (feature->footing == TARN_IN_TUNNEL ||
            !tarn_box_touches(feature->bounds, farmer->plan->land.bounds) ||
            g_strcmp0(tarn_object_text(feature->attributes, "use"), "empty") == 0)
            continue;
        if (shapes->type == TARN_DATA_PATHS) {
            const TarnKnot *knots = tarn_path_knots(shapes, feature);
            g_autoptr(GArray) stations = tarn_path_stations(knots, feature->count, 2 * TOWN_STEP_M);
            for (guint k = 0; k < stations->len; k++) {
                const double *at = g_array_index(stations, TarnStation, k).at;
                town_line_add(farmer->points, xy_of(at));
            }
            cut.margin_m = knots->width_m / 2 + 2;
        }
        for (guint r = 0; shapes->type == TARN_DATA_AREAS && r < feature->count; r++) {
            const TarnRing *ring = &tarn_area_rings(shapes, feature)[r];
            g_array_append_vals(farmer->points, tarn_ring_corners(shapes, ring), ring->count);
        }
        cut.count = farmer->points->len - cut.first;
        town_bins_add(farmer->bins, tarn_box_grow(feature->bounds, 2), (int)farmer->cuts->len);
        g_array_append_val(farmer->cuts, cut);
    }
}

/* False if it lies wholly beyond one side of a convex, anticlockwise outline. */
static bool may_touch(const Farmer *farmer, const Cut *cut, const GArray *outline)
{
    const Xy *points = town_points(farmer->points) + cut->first;
    for (guint side = 0; side < outline->len; side++) {
        Xy from = town_points(outline)[side];
        Xy to = town_points(outline)[(side + 1) % outline->len];
        Xy along = xy_toward(from, to);
        guint beyond = 0;
        while (beyond < cut->count &&
               xy_cross(along, xy_sub(points[beyond], from)) < -1.5 * cut->margin_m)
            beyond++;
        if (beyond == cut->count && xy_distance(from, to) > 0.01)
            return false;
    }
    return true;
}

static GPtrArray *cuts_near(const Farmer *farmer, const GArray *outline)
{
    TarnBox box = TARN_NO_BOX;
    for (guint i = 0; i < outline->len; i++)
        box = tarn_box_union(box, xy_box(town_points(outline)[i], town_points(outline)[i], 2));
    GPtrArray *near = g_ptr_array_new();
    TOWN_EACH(walk, farmer->bins, box)
    {
        Cut *cut = &g_array_index(farmer->cuts, Cut, walk.item);
        if (tarn_box_touches(box, cut->feature->bounds) && may_touch(farmer, cut, outline) &&
            !g_ptr_array_find(near, cut, NULL))
            g_ptr_array_add(near, cut);
    }
    return near;
}

static const GEOSGeometry *widened(TarnGeos *geos, const GEOSGeometry *shape, double by_m)
{
    return tarn_geos_keep(geos, GEOSBufferWithStyle_r(geos->handle, shape, by_m, 1,
                                                      GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 2));
}

static const GEOSGeometry *cut_field(const Farmer *farmer, const GArray *outline,
                                     const GPtrArray *near)
{
    TarnGeos *geos = farmer->geos;
    TarnGeos *lasting = farmer->lasting;
    const GEOSGeometry *field = tarn_geos_polygon(geos, town_points(outline), outline->len);
    bool ragged = false;
    for (guint i = 0; i < near->len; i++) {
        Cut *cut = near->pdata[i];
        bool area = cut->shapes->type == TARN_DATA_AREAS;
        if (!cut->geometry)
            cut->geometry =
                area ? tarn_geos_area(lasting, cut->shapes, cut->feature)
                     : widened(lasting,
                               tarn_geos_line(lasting, town_points(farmer->points) + cut->first,
                                              cut->count),
                               cut->margin_m);
        field = tarn_geos_keep(geos, GEOSDifference_r(geos->handle, field, cut->geometry));
        ragged |= area;
    }
    /* No plough gets into the slivers between plots. */
    return ragged ? tarn_geos_keep(geos,
                                   GEOSIntersection_r(geos->handle, field,
                                                      widened(geos, widened(geos, field, -6), 5)))
                  : field;
}

static TarnShapes *parts_of(TarnGeos *geos, const GEOSGeometry *field, uint32_t name)
{
    TarnShapes *parts = tarn_shapes_new(TARN_DATA_AREAS);
    for (int i = 0; i < GEOSGetNumGeometries_r(geos->handle, field); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN_r(geos->handle, field, i);
        double area_m2 = 0;
        if (!GEOSArea_r(geos->handle, part, &area_m2) || area_m2 < least_m2)
            continue;
        g_autofree char *id = g_strdup_printf("f%08x-%d", name, i);
        GVariantBuilder attributes = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&attributes, "use", "field");
        tarn_object_add_number(&attributes, "crop",
                               round(1 + 99 * town_chance(name, 9 + (uint32_t)i)) / 100);
        tarn_geos_add_area(geos, parts, id, g_variant_builder_end(&attributes), part);
    }
    return parts;
}

/* Like a block, each field is kept for later runs. */
static void add_field(Farmer *farmer, const GArray *outline, uint32_t name)
{
    enum { MOST_CUTS = 24, USUAL_BYTES = 1500 };
    g_autoptr(GPtrArray) near = cuts_near(farmer, outline);
    if (near->len > MOST_CUTS) /* it lies among houses */
        return;
    TarnKey digest = tarn_key_add(tarn_key_add_text((TarnKey){name}, "field"), outline->data,
                                  outline->len * sizeof(Xy));
    for (guint i = 0; i < near->len; i++) {
        const Cut *cut = near->pdata[i];
        digest =
            tarn_key_add(digest, town_points(farmer->points) + cut->first, cut->count * sizeof(Xy));
        digest = tarn_key_add(digest, &cut->margin_m, sizeof cut->margin_m);
    }
    g_autoptr(TarnResource) field = tarn_run_recall(farmer->run, digest);
    if (!field) {
        field = tarn_resource_new(digest,
                                  parts_of(farmer->geos, cut_field(farmer, outline, near), name),
                                  USUAL_BYTES, (GDestroyNotify)tarn_shapes_free);
        tarn_run_remember(farmer->run, field);
        tarn_geos_forget(farmer->geos);
    }
    tarn_shapes_append(farmer->fields, field->data);
}

static bool is_arable(const TownPlan *plan, Xy place)
{
    return town_land_holds(&plan->land, place, -1) &&
           town_land_at(&plan->land, LAND_DENSITY, place) < 0.34 &&
           town_land_at(&plan->land, LAND_SHORE, place) > 6 &&
           town_land_slope(&plan->land, place) < steepest;
}

/* The share of an outline that can be ploughed. */
static double arable_share(const TownPlan *plan, const GArray *outline, Xy middle)
{
    g_autoptr(GArray) rim = g_array_copy((GArray *)outline);
    town_line_add(rim, town_points(outline)[0]);
    town_line_respace(rim, TOWN_STEP_M);
    guint good = 0;
    for (guint i = 0; i < rim->len; i++)
        for (int ring = 0; ring < 3; ring++)
            good += is_arable(plan, xy_mix(town_points(rim)[i], middle, ring / 3.0));
    return good / (3.0 * rim->len);
}

static void extent_along(const GArray *outline, Xy direction, double extent[2])
{
    extent[0] = INFINITY;
    extent[1] = -INFINITY;
    for (guint i = 0; i < outline->len; i++) {
        extent[0] = fmin(extent[0], xy_dot(direction, town_points(outline)[i]));
        extent[1] = fmax(extent[1], xy_dot(direction, town_points(outline)[i]));
    }
}

/* Halves it until it is a strip, and further where only some of it can be ploughed. */
static void divide(Farmer *farmer, const GArray *outline, Xy furrow, double strip_m, uint32_t name)
{
    const TownBrief *brief = &farmer->plan->brief;
    if (outline->len < 3 || tarn_ring_area_m2(town_points(outline), outline->len) < least_m2)
        return;
    double along[2];
    double across[2];
    extent_along(outline, furrow, along);
    extent_along(outline, xy_left(furrow), across);
    Xy middle = {0, 0};
    for (guint i = 0; i < outline->len; i++)
        middle = xy_step(middle, town_points(outline)[i], 1.0 / outline->len);
    double length_m = along[1] - along[0];
    double width_m = across[1] - across[0];
    bool narrow = width_m < strip_m;
    if (narrow) {
        double share = arable_share(farmer->plan, outline, middle);
        double reach = 0.55 + 0.3 * town_noise(brief->seed + 5, middle, 300);
        if (share < 0.15 ||
            xy_distance(middle, brief->centre) > brief->radius_m + reach * town_hinterland_m(brief))
            return;
        if (share == 1 && length_m < 90 + 90 * town_chance(name, 3)) {
            if (town_chance(name, 4) < 0.93)
                add_field(farmer, outline, name);
            return;
        }
    }
    bool lengthwise = !narrow || width_m > length_m;
    const double *extent = lengthwise ? across : along;
    Xy normal = lengthwise ? xy_left(furrow) : furrow;
    double cut = town_mix(extent[0], extent[1], 0.36 + 0.28 * town_chance(name, 2));
    for (int side = -1; side <= 1; side += 2) {
        g_autoptr(GArray) half = g_array_copy((GArray *)outline);
        town_line_clip(half, xy_scale(normal, side), side * cut - hedge_m);
        divide(farmer, half, furrow, strip_m, town_hash(name, side > 0));
    }
}

static Xy heart_of(const TownPlan *plan, Xy cell)
{
    uint32_t name = town_hash_place(plan->brief.seed + 6, cell, 1);
    return xy_scale(xy_step(cell, (Xy){town_chance(name, 0), town_chance(name, 1)}, 0.55),
                    furlong_m);
}

/* Nobody ploughs the odd ledge among cliffs. */
static bool is_farmland(const TownLand *land, Xy heart)
{
    enum { SAMPLES = 24 };
    int gentle = 0;
    for (int i = 0; i < SAMPLES; i++)
        gentle +=
            town_land_slope(land, xy_step(heart, xy_bearing(137.5 * i),
                                          0.6 * furlong_m * sqrt((double)i / SAMPLES))) < steepest;
    return 2 * gentle >= SAMPLES;
}

static void add_furlong(Farmer *farmer, Xy cell)
{
    const TownLand *land = &farmer->plan->land;
    Xy heart = heart_of(farmer->plan, cell);
    if (!is_farmland(land, heart))
        return;
    g_autoptr(GArray) outline =
        town_oblong_outline(&(TownOblong){heart, {1, 0}, 3 * furlong_m, 3 * furlong_m});
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++) {
            Xy other = heart_of(farmer->plan, (Xy){cell.x + column, cell.y + row});
            Xy away = xy_toward(heart, other);
            if (row || column)
                town_line_clip(outline, away, xy_dot(away, xy_mix(heart, other, 0.5)) - hedge_m);
        }
    uint32_t name = town_hash_place(farmer->plan->brief.seed + 7, cell, 1);
    double angle =
        atan2(town_land_at(land, LAND_TWO_Y, heart), town_land_at(land, LAND_TWO_X, heart)) / 2;
    if (town_land_slope(land, heart) < 0.1 && town_chance(name, 0) < 0.5)
        angle += G_PI / 2;
    divide(farmer, outline, xy_turn((Xy){1, 0}, angle), 45 + 50 * town_chance(name, 1), name);
}

void town_add_fields(TarnRun *run, const TownPlan *plan, const TarnShapes *const *cuts,
                     TarnShapes *fields)
{
    g_autoptr(TarnGeos) lasting = tarn_geos_new();
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Cut));
    g_autoptr(GArray) points = town_line_new();
    g_autoptr(TownBins) bins = town_bins_new(plan->land.bounds, 64);
    Farmer farmer = {run, plan, fields, lasting, geos, list, points, bins};
    add_cuts(&farmer, plan->keep_out);
    for (; *cuts; cuts++)
        add_cuts(&farmer, *cuts);
    TarnBox box = plan->land.bounds;
    for (int row = (int)(box.low[1] / furlong_m) - 1; row * furlong_m < box.high[1] + furlong_m;
         row++)
        for (int column = (int)(box.low[0] / furlong_m) - 1;
             column * furlong_m < box.high[0] + furlong_m; column++)
            add_furlong(&farmer, (Xy){column, row});
}
