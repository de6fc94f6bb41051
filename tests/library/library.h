/* What the node library's suites share. The node under test is "it", in a square world. */
#pragma once

#include "tests/support.h"

enum { WORLD_M = 8192, MIDDLE_M = 4096, SIDE = 129, STEP_M = 64 };

static const double radian = G_PI / 180;

/* port is NULL for a node with no input. */
static inline TarnGraph *graph_over(TestSurface surface, const char *port, const char *type,
                                    const char *params)
{
    if (!port)
        return test_graph(WORLD_M, WORLD_M,
                          JSON({"id": "it", "type": "%s", "params": %s}), type, params);
    return test_graph(
        WORLD_M, WORLD_M,
        "{\"id\": \"ground\", \"type\": \"_surface\", \"params\": {\"which\": %d}}, {\"id\": "
        "\"it\", \"type\": \"%s\", \"params\": %s, \"inputs\": {\"%s\": \"ground\"}}",
        test_surface(surface), type, params, port);
}

static inline TestField *evaluate(const TarnGraph *graph, const char *port)
{
    return test_evaluate(graph, port, SIDE, SIDE);
}

static inline TestField *generate(const char *type, const char *params)
{
    g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, type, params);
    return evaluate(graph, "it");
}

static inline TestField *filter(TestSurface surface, const char *type, const char *params)
{
    g_autoptr(TarnGraph) graph = graph_over(surface, "in", type, params);
    return evaluate(graph, "it");
}

static inline TestField *analyse(TestSurface surface, const char *type, const char *params,
                                 const char *port)
{
    g_autoptr(TarnGraph) graph = graph_over(surface, "terrain", type, params);
    return evaluate(graph, port);
}

/* The greatest error farther than margin_m from the edge. Where expected gives NAN is left out. */
static inline double worst_error(const TestField *field, TestSurface expected, double margin_m)
{
    double worst = 0;
    int compared = 0;
    for (int row = 0; row < field->grid.height; row++) {
        for (int column = 0; column < field->grid.width; column++) {
            double x = column * field->step_m[0];
            double y = row * field->step_m[1];
            if (MAX(fabs(x - MIDDLE_M), fabs(y - MIDDLE_M)) > MIDDLE_M - margin_m ||
                isnan(expected(x, y)))
                continue;
            assert_true(isfinite(test_at_m(field, x, y)));
            worst = MAX(worst, fabs(test_at_m(field, x, y) - expected(x, y)));
            compared++;
        }
    }
    assert_true(compared > 0);
    return worst;
}

/* Frees the field. */
#define assert_matches(field, expected, margin_m, tolerance)                                       \
    do {                                                                                           \
        g_autoptr(TestField) matched = (field);                                                    \
        assert_near(worst_error(matched, expected, margin_m), 0, tolerance);                       \
    } while (0)

/* At the samples of the first, which the second must have too. */
static inline double mean_difference(const TestField *coarse, const TestField *fine)
{
    double sum = 0;
    for (int row = 0; row < coarse->grid.height; row++) {
        for (int column = 0; column < coarse->grid.width; column++) {
            double x = column * coarse->step_m[0];
            double y = row * coarse->step_m[1];
            sum += fabs(test_at_m(coarse, x, y) - test_at_m(fine, x, y));
        }
    }
    return sum / (double)tarn_grid_count(coarse->grid);
}

static inline double from_middle(double x, double y)
{
    return hypot(x - MIDDLE_M, y - MIDDLE_M);
}

static inline double zero(double x, double y)
{
    return 0;
}

static inline double one(double x, double y)
{
    return 1;
}

static inline double height_is_x(double x, double y)
{
    return x;
}

static inline double ramp(double x, double y)
{
    return 0.3 * x + 0.1 * y;
}

static inline double cone(double x, double y)
{
    return 3000 - 0.5 * from_middle(x, y);
}

static inline double rolling(double x, double y)
{
    return 500 + 300 * sin(x / 610 + 1) * cos(y / 470) + 120 * sin((x + 2 * y) / 390) +
           40 * cos((3 * x - y) / 410);
}
