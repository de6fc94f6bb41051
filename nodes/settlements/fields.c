/* Farmland: the country is parted into furlongs, those into strips, and the town cut out of them.
 */
#include "core/geometry/bezier.h"
#include "nodes/outlines/geos.h"
#include "nodes/settlements/packer.h"

static const double furlong_m = 200;
static const double hedge_m = 1.5; /* on each side of a border */

typedef struct {
    const TownPlan *plan;
    TarnShapes *plots;
    TarnGeos *lasting, *geos; /* for what is cut out, and for one field */
    GPtrArray *cuts;          /* GEOSGeometry */
    GArray *boxes;            /* theirs */
    TownBins *bins;
    GArray *plot_numbers; /* for each cut, the plot that it is made from when needed; or -1 */
} Farmer;

static void add_cut(Farmer *farmer, const GEOSGeometry *cut, TarnBox box, int plot)
{
    town_bins_add(farmer->bins, box, (int)farmer->cuts->len);
    g_ptr_array_add(farmer->cuts, (void *)cut);
    g_array_append_val(farmer->boxes, box);
    g_array_append_val(farmer->plot_numbers, plot);
}

static const GEOSGeometry *widened(TarnGeos *geos, const GEOSGeometry *shape, double by_m)
{
    return tarn_geos_keep(geos, GEOSBufferWithStyle_r(geos->handle, shape, by_m, 1,
                                                      GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 2));
}

static bool is_rural(const TownPlan *plan, Xy place)
{
    return town_land_at(&plan->land, LAND_DENSITY, place) < 0.34;
}

static void cut_out_paths(Farmer *farmer, const TarnShapes *paths)
{
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        const TarnKnot *knots = tarn_path_knots(paths, path);
        if (path->footing == TARN_IN_TUNNEL ||
            !tarn_box_touches(path->bounds, farmer->plan->land.bounds))
            continue;
        g_autoptr(GArray) stations = tarn_path_stations(knots, path->count, 2 * TOWN_STEP_M);
        g_autoptr(GArray) line = town_line_new();
        bool rural = false;
        for (guint k = 0; k < stations->len; k++) {
            const double *at = g_array_index(stations, TarnStation, k).at;
            town_line_add(line, (Xy){at[0], at[1]});
            rural |= is_rural(farmer->plan, (Xy){at[0], at[1]});
        }
        if (rural)
            add_cut(farmer,
                    widened(farmer->lasting,
                            tarn_geos_line(farmer->lasting, town_points(line), line->len),
                            knots->width_m / 2 + 2),
                    tarn_box_grow(path->bounds, 2), -1);
    }
}

static void list_cuts(Farmer *farmer, const TarnShapes *const *paths)
{
    for (; *paths; paths++)
        cut_out_paths(farmer, *paths);
    const TarnShapes *keep_out = farmer->plan->keep_out;
    for (guint i = 0; i < keep_out->features->len; i++) {
        const TarnFeature *area = tarn_shapes_feature(keep_out, i);
        add_cut(farmer, tarn_geos_area(farmer->lasting, keep_out, area), area->bounds, -1);
    }
    for (guint i = 0; i < farmer->plots->features->len; i++) {
        const TarnFeature *plot = tarn_shapes_feature(farmer->plots, i);
        if (!g_str_equal(tarn_object_text(plot->attributes, "use"), "empty"))
            add_cut(farmer, NULL, plot->bounds, (int)i);
    }
}

/* What is left of an outline; NULL if it lies among too many houses to be a field. */
static const GEOSGeometry *cut_field(Farmer *farmer, const GArray *outline)
{
    enum { MOST_PLOTS = 24 };
    TarnBox box = TARN_NO_BOX;
    for (guint i = 0; i < outline->len; i++)
        box = tarn_box_union(box, xy_box(town_points(outline)[i], town_points(outline)[i], 0));
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    int plots = 0;
    TOWN_EACH(walk, farmer->bins, box)
    {
        bool fresh = tarn_box_touches(box, g_array_index(farmer->boxes, TarnBox, walk.item));
        for (guint i = 0; fresh && i < near->len; i++)
            fresh = g_array_index(near, int, i) != walk.item;
        if (fresh) {
            g_array_append_val(near, walk.item);
            plots += g_array_index(farmer->plot_numbers, int, walk.item) >= 0;
        }
    }
    if (plots > MOST_PLOTS)
        return NULL;
    TarnGeos *geos = farmer->geos;
    const GEOSGeometry *field = tarn_geos_polygon(geos, town_points(outline), outline->len);
    for (guint i = 0; i < near->len; i++) {
        int cut = g_array_index(near, int, i);
        if (!farmer->cuts->pdata[cut])
            farmer->cuts->pdata[cut] = (void *)tarn_geos_area(
                farmer->lasting, farmer->plots,
                tarn_shapes_feature(farmer->plots,
                                    (guint)g_array_index(farmer->plot_numbers, int, cut)));
        field =
            tarn_geos_keep(geos, GEOSDifference_r(geos->handle, field, farmer->cuts->pdata[cut]));
    }
    /* No plough gets into the slivers between plots. */
    return plots ? tarn_geos_keep(geos,
                                  GEOSIntersection_r(geos->handle, field,
                                                     widened(geos, widened(geos, field, -6), 5)))
                 : field;
}

static void add_field(Farmer *farmer, const GArray *outline, uint32_t name)
{
    GEOSContextHandle_t handle = farmer->geos->handle;
    const GEOSGeometry *field = cut_field(farmer, outline);
    for (int i = 0; field && i < GEOSGetNumGeometries_r(handle, field); i++) {
        const GEOSGeometry *part = GEOSGetGeometryN_r(handle, field, i);
        double area_m2 = 0;
        if (!GEOSArea_r(handle, part, &area_m2) || area_m2 < 450)
            continue;
        g_autofree char *id = g_strdup_printf("f%08x-%d", name, i);
        GVariantBuilder attributes = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&attributes, "use", "field");
        tarn_object_add_number(&attributes, "crop",
                               round(1 + 99 * town_chance(name, 9 + (uint32_t)i)) / 100);
        tarn_geos_add_area(farmer->geos, farmer->plots, id, g_variant_builder_end(&attributes),
                           part);
    }
    tarn_geos_forget(farmer->geos);
}

static bool is_arable(const TownPlan *plan, Xy place)
{
    return town_land_holds(&plan->land, place, -1) && is_rural(plan, place) &&
           town_land_at(&plan->land, LAND_SHORE, place) > 6 &&
           town_land_slope(&plan->land, place) < 0.36;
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
    if (outline->len < 3 || tarn_ring_area_m2(town_points(outline), outline->len) < 450)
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
        town_clip(half, xy_scale(normal, side), side * cut - hedge_m);
        divide(farmer, half, furrow, strip_m, town_hash(name, side > 0));
    }
}

static Xy heart_of(const TownPlan *plan, Xy cell)
{
    uint32_t name = town_hash_place(plan->brief.seed + 6, cell, 1);
    return xy_scale(xy_step(cell, (Xy){town_chance(name, 0), town_chance(name, 1)}, 0.55),
                    furlong_m);
}

static void add_furlong(Farmer *farmer, Xy cell)
{
    const TownLand *land = &farmer->plan->land;
    Xy heart = heart_of(farmer->plan, cell);
    g_autoptr(GArray) outline = town_line_new();
    g_array_set_size(outline, 4);
    town_oblong_corners(&(TownOblong){heart, {1, 0}, 3 * furlong_m, 3 * furlong_m},
                        town_points(outline));
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++) {
            Xy other = heart_of(farmer->plan, (Xy){cell.x + column, cell.y + row});
            Xy away = xy_toward(heart, other);
            if (row || column)
                town_clip(outline, away, xy_dot(away, xy_mix(heart, other, 0.5)) - hedge_m);
        }
    uint32_t name = town_hash_place(farmer->plan->brief.seed + 7, cell, 1);
    double angle =
        atan2(town_land_at(land, LAND_TWO_Y, heart), town_land_at(land, LAND_TWO_X, heart)) / 2;
    if (town_land_slope(land, heart) < 0.1 && town_chance(name, 0) < 0.5)
        angle += G_PI / 2;
    divide(farmer, outline, xy_turn((Xy){1, 0}, angle), 45 + 50 * town_chance(name, 1), name);
}

void town_add_fields(const TownPlan *plan, const TarnShapes *const *paths, TarnShapes *plots)
{
    g_autoptr(TarnGeos) lasting = tarn_geos_new();
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    g_autoptr(GPtrArray) cuts = g_ptr_array_new();
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(TarnBox));
    g_autoptr(GArray) plot_numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(TownBins) bins = town_bins_new(plan->land.bounds, 64);
    Farmer farmer = {plan, plots, lasting, geos, cuts, boxes, bins, plot_numbers};
    list_cuts(&farmer, paths);
    TarnBox box = plan->land.bounds;
    for (int row = (int)(box.low[1] / furlong_m) - 1; row * furlong_m < box.high[1] + furlong_m;
         row++)
        for (int column = (int)(box.low[0] / furlong_m) - 1;
             column * furlong_m < box.high[0] + furlong_m; column++)
            add_furlong(&farmer, (Xy){column, row});
}
