/* What the test suites share. Whatever these functions cannot do fails the test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "core/eval/engine.h"
#include "core/graph/edit.h"
#include "nodes/nodes.h"

/* Call first. Makes Vulkan validation errors and GLib's warnings fatal, and moves the working
 * directory and the user's folders into a temporary one. */
void test_init(void);
void test_nodes_register(void); /* it calls this */

/* The suite's own engine. Without a Vulkan device the suite fails. */
TarnEngine *test_engine(void);

/* As cmocka's, with the error's message shown. */
#define assert_no_error(error)                                                                     \
    do {                                                                                           \
        if (error)                                                                                 \
            test_fail("%s", (error)->message);                                                     \
    } while (0)

#define assert_near(value, expected, tolerance)                                                    \
    test_assert_near((value), (expected), (tolerance), #value, __FILE__, __LINE__)
#define assert_between(value, low, high)                                                           \
    assert_near((value), ((low) + (high)) / 2.0, ((high) - (low)) / 2.0)

void test_assert_near(double value, double expected, double tolerance, const char *text,
                      const char *file, int line);
void test_assert_contains(const char *text, const char *part);
G_GNUC_NORETURN void test_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A sealed graph from the members of the JSON form's "nodes" list, in a world of this size. */
TarnGraph *test_graph(double east_m, double north_m, const char *nodes_format, ...)
    G_GNUC_PRINTF(3, 4);

/* Replaces *graph by the draft, which it takes and seals. */
void test_replace(TarnGraph **graph, TarnGraph *draft);

/* Replaces *graph by a copy with "NODE.PARAM=VALUE" applied. */
void test_set(TarnGraph **graph, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns a number for the node {"type": "_surface", "params": {"which": number}}, a generator
 * that gives this function of metres east and north. */
typedef double (*TestSurface)(double x, double y);
int test_surface(TestSurface surface);

/* There is also the filter "_dab", which adds its `height_m` within 60 m of its `center`, and which
 * can be patched. */

typedef struct {
    TarnGrid grid;
    double step_m[2];
    int planes;
    float *samples; /* plane after plane */
} TestField;

/* port is NODE[.PORT]. */
TestField *test_evaluate(const TarnGraph *graph, const char *port, int width, int height);
TestField *test_request(const TarnGraph *graph, const char *port, TarnGrid grid,
                        TarnRequest request);
TestField *test_try_evaluate(TarnEngine *engine, const TarnGraph *graph, const char *port,
                             TarnGrid grid, TarnRequest request, GError **error);
void test_field_free(TestField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestField, test_field_free)

/* Bit for bit, against an evaluation with nothing cached. These clear the cache. */
void test_assert_fresh(const TarnGraph *graph, const char *port, const TestField *field);
void test_assert_same_in_tiles(const TarnGraph *graph, const char *port, TarnGrid grid, int tile);

/* That it cannot be evaluated, and the message has these words. */
void test_assert_fault(const TarnGraph *graph, const char *port, TarnGrid grid, const char *words);

static inline size_t test_count(const TestField *field)
{
    return tarn_grid_count(field->grid) * (size_t)field->planes;
}

static inline double test_at(const TestField *field, int column, int row)
{
    return field->samples[(size_t)row * (size_t)field->grid.width + (size_t)column];
}

/* The sample nearest to a place in metres. */
double test_at_m(const TestField *field, double x, double y);

typedef struct {
    double least, most, mean, deviation;
    double volume; /* over the world, where a sample on its edge stands for half a cell */
    double rms;    /* about zero. Unlike the deviation, it sees an even offset. */
} TestSummary;

TestSummary test_summary(const TestField *field);
double test_correlation(const TestField *a, const TestField *b);
TestField *test_difference(const TestField *a, const TestField *b);
bool test_identical(const TestField *a, const TestField *b);

/* A vector port's product, whose data is TarnShapes. */
TarnResource *test_fetch(const TarnGraph *graph, const char *port);
TarnResource *test_try_fetch(const TarnGraph *graph, const char *port, GError **error);
void test_assert_fetch_fault(const TarnGraph *graph, const char *port, const char *words);

/* Returns a number for the nodes {"type": "_paths", "params": {"which": number}}, "_areas" and
 * "_points", which give these shapes. It takes them. */
int test_shapes(TarnShapes *shapes);

/* The path of a file in the optional folder of real data; skips the test if it is absent. */
char *test_data_path(const char *name);

void test_write_file(const char *path, const char *text);
