/* Measuring a route as a script would: from the points of its GeoJSON, rounded as they are there.
 */
#pragma once

#include "tests/support.h"

#include "core/geometry/geojson.h"
#include "nodes/routes/line.h"

typedef struct {
    GArray *points,
        *footings; /* TarnLinePoint and TarnFooting, with a feature's first point once */
    int breaks;    /* features that do not start where the last ended */
    double length_m, lengths_m[3];
    double grade, radius_m, spacing_m; /* the worst of each */
    int hairpins;
} Survey;

static inline void survey_free(Survey *survey)
{
    g_array_unref(survey->points);
    g_array_unref(survey->footings);
    g_free(survey);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Takes in the last point, which is the run-th in a row. turned is the angle of the bend so far. */
static inline void survey_measure(Survey *survey, TarnFooting footing, int run, double *turned)
{
    const TarnLinePoint *c = tarn_line_end(survey->points);
    double run_m = tarn_apart_m(c - 1, c);
    survey->length_m += run_m;
    survey->lengths_m[footing] += run_m;
    survey->grade = MAX(survey->grade, fabs(c->z - c[-1].z) / run_m);
    survey->spacing_m = MAX(survey->spacing_m, hypot(run_m, c->z - c[-1].z));
    if (run < 3)
        return;
    double turn = remainder(tarn_bearing(c - 1, c) - tarn_bearing(c - 2, c - 1), 2 * G_PI);
    survey->radius_m = MIN(survey->radius_m, tarn_apart_m(c - 2, c) / (2 * fabs(sin(turn))));
    double before = turn * *turned > 0 ? *turned : 0;
    *turned = before + turn;
    survey->hairpins += fabs(before) < 2.2 && fabs(*turned) >= 2.2;
}

static inline Survey *survey_of(const TarnGraph *graph, const char *port)
{
    g_autoptr(TarnResource) product = test_fetch(graph, port);
    g_autoptr(GString) text = tarn_geojson_print(product->data);
    g_autoptr(GVariant) json = tarn_json_parse(text->str, -1, NULL);
    GVariant *features = tarn_object_get(json, "features");
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){tarn_line_new(), g_array_new(FALSE, FALSE, sizeof(TarnFooting)),
                       .radius_m = INFINITY};
    int run = 0;
    double turned = 0;
    for (guint i = 0; i < tarn_value_length(features); i++) {
        TarnFooting footing = tarn_shapes_feature(product->data, i)->footing;
        GVariant *places =
            tarn_object_get(tarn_object_get(tarn_list_get(features, i), "geometry"), "coordinates");
        for (size_t k = 0; k < tarn_value_length(places); k++) {
            double at[3];
            assert_true(tarn_value_as_numbers(tarn_list_get(places, k), at, 3));
            TarnLinePoint point = {at[0], at[1], at[2]};
            if (i && !k) {
                const TarnLinePoint *last = tarn_line_end(survey->points);
                if (tarn_apart_m(last, &point) == 0 && last->z == point.z)
                    continue;
                survey->breaks++;
                run = 0;
            }
            g_array_append_val(survey->points, point);
            g_array_append_val(survey->footings, footing);
            if (++run > 1)
                survey_measure(survey, footing, run, &turned);
        }
    }
    return survey;
}

static inline const TarnLinePoint *survey_nearest(const Survey *survey, double x, double y)
{
    TarnLinePoint place = {x, y};
    const TarnLinePoint *best = tarn_line_at(survey->points, 0);
    for (const TarnLinePoint *p = best; p <= tarn_line_end(survey->points); p++)
        best = tarn_apart_m(p, &place) < tarn_apart_m(best, &place) ? p : best;
    return best;
}

static inline double survey_away_m(const Survey *survey, double x, double y)
{
    return tarn_apart_m(survey_nearest(survey, x, y), &(TarnLinePoint){x, y});
}

/* The node's route, which must be one curve through its waypoints and within its limits. */
static inline Survey *survey_road(const TarnGraph *graph, const char *id)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    g_autofree char *port = g_strconcat(id, ".paths", NULL);
    Survey *survey = survey_of(graph, port);
    assert_int_equal(survey->breaks, 0);
    assert_between(survey->spacing_m, 0, 5);
    assert_between(survey->grade, 0, tarn_node_number(node, "max_grade"));
    assert_between(1 / survey->radius_m, 0, 1 / tarn_node_number(node, "min_radius_m"));
    GVariant *waypoints = tarn_node_value(node, "waypoints");
    for (size_t i = 0; i < tarn_value_length(waypoints); i++) {
        double at[2];
        tarn_value_as_numbers(tarn_list_get(waypoints, i), at, 2);
        assert_near(survey_away_m(survey, at[0], at[1]), 0, 0.002);
    }
    return survey;
}

/* A world of 2 km with the nodes "land", "mask" (which may be NULL) and "it". */
static inline TarnGraph *route_graph(TestSurface land, TestSurface mask, const char *mask_port,
                                     const char *type, const char *params)
{
    g_autofree char *wire = mask ? g_strdup_printf(", \"%s\": \"mask\"", mask_port) : g_strdup("");
    return test_graph(2000, 2000,
                      "{\"id\": \"land\", \"type\": \"_surface\", \"params\": {\"which\": %d}},"
                      "{\"id\": \"mask\", \"type\": \"_surface\", \"params\": {\"which\": %d}},"
                      "{\"id\": \"it\", \"type\": \"%s\", \"inputs\": {\"in\": \"land\"%s},"
                      " \"params\": {\"grid\": 257, %s}}",
                      test_surface(land), test_surface(mask ? mask : land), type, wire, params);
}

static inline double plain(double x, double y)
{
    return 100;
}

static inline double hillside(double x, double y)
{
    return 100 + 0.35 * y;
}

static inline double hills(double x, double y)
{
    return 200 + 45 * sin(x / 170) * cos(y / 230) + 12 * sin(x / 53 + y / 71) + 0.04 * y;
}
