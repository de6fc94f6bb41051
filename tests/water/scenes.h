/* Small graphs that the suites of this folder share. The node under test is called "it", and is of
 * its newest version. */
#pragma once

#include "tests/support.h"

/* A function of position, called "land", under a filter or an analyser. */
static inline TarnGraph *on_surface(double size_m, TestSurface surface, const char *type,
                                    const char *params)
{
    const char *port = tarn_registry_find(type, 0)->role == TARN_ROLE_ANALYSER ? "terrain" : "in";
    return test_graph(
        size_m, size_m,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
                           {"id": "it", "type": "%s", "version": %d, "inputs": {"%s": "land"}, "params": %s}),
               test_surface(surface), type, tarn_registry_find(type, 0)->version, port, params);
}

/* 8 km of fractal mountains, called "land". */
static inline TarnGraph *on_mountains(int seed, const char *type, const char *params)
{
    const char *port = tarn_registry_find(type, 0)->role == TARN_ROLE_ANALYSER ? "terrain" : "in";
    return test_graph(
        8192, 8192,
        JSON({"id": "land", "type": "noise", "params": {"seed": %d, "feature_m": 3000, "height_m": 1500}},
                           {"id": "it", "type": "%s", "version": %d, "inputs": {"%s": "land"}, "params": %s}),
               seed, type, tarn_registry_find(type, 0)->version, port, params);
}

static inline TestField *square(const TarnGraph *graph, const char *port, int side)
{
    return test_evaluate(graph, port, side, side);
}

static inline TestSummary summary_of(const TarnGraph *graph, const char *port, int side)
{
    g_autoptr(TestField) field = square(graph, port, side);
    return test_summary(field);
}

/* What "it" did to "land". */
static inline TestField *change_of(const TarnGraph *graph, int side)
{
    g_autoptr(TestField) before = square(graph, "land", side);
    g_autoptr(TestField) after = square(graph, "it", side);
    return test_difference(after, before);
}

/* Of an inner sample, by central differences. */
static inline double slope_deg(const TestField *field, int column, int row)
{
    double east = test_at(field, column + 1, row) - test_at(field, column - 1, row);
    double south = test_at(field, column, row + 1) - test_at(field, column, row - 1);
    return atan(hypot(east / field->step_m[0], south / field->step_m[1]) / 2) * 180 / G_PI;
}
