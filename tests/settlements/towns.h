/* Scenes for the settlement tests, and the properties that every settlement must have. The checks
 * use GEOS and the scenes' own formulas, and none of the packer's geometry. */
#pragma once

#include "tests/support.h"

#include "core/geometry/bezier.h"
#include "nodes/outlines/geos.h"

static inline double flat(double x, double y)
{
    return 40;
}

static inline double steep(double x, double y)
{
    return 900 + 0.3 * (x - 1000) + 45 * sin(y / 130) + 20 * sin(x / 70 + y / 210);
}

/* The sea lies to the east, and an inlet 40 m wide runs inland north of the middle. */
static inline double coastal(double x, double y)
{
    double inlet_m = fabs(y - 1110 - 20 * sin(x / 90)) - 20;
    return 0.06 * fmin(1130 + 50 * sin(y / 120) - x, 1.5 * inlet_m);
}

/* The settlement is "it", in the middle of a world of 2 km, on a grid of 4 m. */
static inline TarnGraph *town_of_version(int version, TestSurface surface, const char *preset,
                                         int seed)
{
    return test_graph(
        2000, 2000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
                           {"id": "it", "type": "settlement", "version": %d, "inputs": {"in": "land"}, "params": {"center": [1000, 1000], "radius_m": 380, "grid": 501, "preset": "%s", "seed": %d}}),
               test_surface(surface), version, preset, seed);
}

static inline TarnGraph *town_on(TestSurface surface, const char *preset, int seed)
{
    return town_of_version(2, surface, preset, seed);
}

static inline const char *kind_of(const TarnFeature *feature)
{
    return tarn_object_text(feature->attributes, "kind");
}

static inline double number_in(const TarnFeature *feature, const char *key)
{
    return tarn_value_as_number(tarn_object_get(feature->attributes, key));
}

static inline const TarnCorner *corners_of(const TarnShapes *areas, const TarnFeature *area)
{
    return tarn_ring_corners(areas, tarn_area_rings(areas, area));
}

static inline TarnCorner middle_of(const TarnFeature *area)
{
    return (TarnCorner){(area->bounds.low[0] + area->bounds.high[0]) / 2,
                        (area->bounds.low[1] + area->bounds.high[1]) / 2};
}

static inline double apart_m(TarnCorner a, TarnCorner b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

#define EACH_FEATURE(name, shapes)                                                                 \
    for (const TarnFeature *name = (const TarnFeature *)(void *)(shapes)->features->data,          \
                           *name##_end = name ? name + (shapes)->features->len : NULL;             \
         name != name##_end; name++)

static inline int count_of(const TarnShapes *buildings, const char *kind)
{
    int count = 0;
    EACH_FEATURE(building, buildings)
    {
        count += g_str_equal(kind_of(building), kind);
    }
    return count;
}

static inline const GEOSGeometry *line_of(TarnGeos *geos, const TarnShapes *paths,
                                          const TarnFeature *path)
{
    g_autofree TarnCorner *points = g_new(TarnCorner, path->count);
    for (guint i = 0; i < path->count; i++)
        points[i] = (TarnCorner){tarn_path_knots(paths, path)[i].at[0],
                                 tarn_path_knots(paths, path)[i].at[1]};
    return tarn_geos_line(geos, points, path->count);
}

static inline void assert_nothing_overlaps(const TarnShapes *buildings, const TarnShapes *streets)
{
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(guint));
    EACH_FEATURE(building, buildings)
    {
        const GEOSGeometry *footprint = tarn_geos_area(geos, buildings, building);
        tarn_box_index_find(buildings->index, building->bounds, near);
        for (guint i = 0; i < near->len; i++) {
            const TarnFeature *other =
                tarn_shapes_feature(buildings, g_array_index(near, guint, i));
            if (other > building &&
                GEOSIntersects_r(geos->handle, footprint, tarn_geos_area(geos, buildings, other)))
                test_fail("%s overlaps %s", building->id, other->id);
        }
        tarn_box_index_find(streets->index, building->bounds, near);
        for (guint i = 0; i < near->len; i++) {
            const TarnFeature *street = tarn_shapes_feature(streets, g_array_index(near, guint, i));
            double away_m = 0;
            GEOSDistance_r(geos->handle, footprint, line_of(geos, streets, street), &away_m);
            if (away_m < number_in(street, "width_m") / 2)
                test_fail("%s is %g m from the middle of a street", building->id, away_m);
        }
        tarn_geos_forget(geos);
    }
}

static inline const double *end_of(const TarnShapes *paths, const TarnFeature *path, int end)
{
    return tarn_path_knots(paths, path)[end ? path->count - 1 : 0].at;
}

/* By ends that coincide exactly, in height too. */
static inline void assert_streets_connect(const TarnShapes *streets)
{
    guint count = streets->features->len;
    g_autofree bool *reached = g_new0(bool, count);
    g_autofree guint *queue = g_new0(guint, count);
    guint queued = 1;
    reached[0] = true;
    for (guint next = 0; next < queued; next++)
        for (guint other = 0; other < count; other++)
            for (int ends = 0; ends < 4 && !reached[other]; ends++) {
                const double *a =
                    end_of(streets, tarn_shapes_feature(streets, queue[next]), ends & 1);
                const double *b = end_of(streets, tarn_shapes_feature(streets, other), ends & 2);
                reached[other] = a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
                if (reached[other])
                    queue[queued++] = other;
            }
    assert_int_equal(queued, count);
}

static inline void assert_grade(const TarnShapes *streets, double most)
{
    EACH_FEATURE(street, streets)
    {
        const TarnKnot *knots = tarn_path_knots(streets, street);
        for (guint i = 0; i + 1 < street->count; i++)
            assert_between((knots[i + 1].at[2] - knots[i].at[2]) / tarn_span_length_m(knots + i),
                           -most, most);
    }
}

/* How many of these buildings stand, unchanged, among those. */
static inline guint count_kept(const TarnShapes *these, const TarnShapes *those)
{
    guint kept = 0;
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(guint));
    EACH_FEATURE(building, these)
    {
        tarn_box_index_find(those->index, building->bounds, near);
        for (guint i = 0; i < near->len; i++) {
            const TarnFeature *other = tarn_shapes_feature(those, g_array_index(near, guint, i));
            kept += g_str_equal(kind_of(building), kind_of(other)) &&
                    apart_m(corners_of(these, building)[0], corners_of(those, other)[0]) < 0.01 &&
                    apart_m(corners_of(these, building)[2], corners_of(those, other)[2]) < 0.01;
        }
    }
    return kept;
}

static inline double to_streets_m(const TarnShapes *streets, TarnCorner place, const char *class)
{
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    double least_m = INFINITY;
    EACH_FEATURE(street, streets)
    {
        double away_m = INFINITY;
        if (g_str_equal(tarn_object_text(street->attributes, "class"), class))
            GEOSDistance_r(
                geos->handle, line_of(geos, streets, street),
                tarn_geos_keep(geos, GEOSGeom_createPointFromXY_r(geos->handle, place.x, place.y)),
                &away_m);
        least_m = fmin(least_m, away_m);
    }
    return least_m;
}

static inline int straight_path(TarnCorner from, TarnCorner to, float width_m)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "a", NULL,
                         (TarnKnot[]){{{from.x, from.y, 41}, .width_m = width_m},
                                      {{to.x, to.y, 41}, .width_m = width_m}},
                         2);
    return test_shapes(paths);
}

/* All notes that fetching a port gives, a line each. */
static inline void note_down(const TarnNode *node, const TarnNote *note, void *text)
{
    g_string_append_printf(text, "%s\n", note->text);
}

static inline char *notes_of(const TarnGraph *graph, const char *port)
{
    GString *text = g_string_new(NULL);
    tarn_engine_listen(test_engine(), note_down, text);
    tarn_resource_unref(test_fetch(graph, port));
    tarn_engine_listen(test_engine(), NULL, NULL);
    return g_string_free(text, FALSE);
}
