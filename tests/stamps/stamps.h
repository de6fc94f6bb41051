/* What the suites of objects share. Their world is 256 m wide, with a sample to a metre. */
#pragma once

#include "tests/support.h"

#include "core/mesh/mesh.h"

enum { SIDE = 257 };

/* In the file's axes. It stands on 20 m east by 40 m north, and its tip is 10 m high and 10 m north
 * of its middle. */
static const char pyramid_obj[] = "v -10 0 20\nv 10 0 20\nv 10 0 -20\nv -10 0 -20\nv 0 10 -10\n"
                                  "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 4 3 2 1\n";

/* From -1 to 1 on every axis. */
static const char cube_obj[] = "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\n"
                               "v -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
                               "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

static inline void write_meshes(void)
{
    test_write_file("pyramid.obj", pyramid_obj);
    test_write_file("cube.obj", cube_obj);
}

/* The layer "it" over level ground at 5 m. more is further nodes, each after a comma. */
static inline TarnGraph *stamped(const char *objects, const char *more)
{
    return test_graph(256, 256,
                      JSON({"id": "land", "type": "constant", "params": {"value": 5}},
                           {"id": "it", "type": "stamp", "inputs": {"in": "land"},
                            "params": {"objects": [%s]}} %s), objects,
                             more);
}

static inline TestField *field_of(const TarnGraph *graph, const char *port)
{
    return test_evaluate(graph, port, SIDE, SIDE);
}

static inline void assert_field(const TestField *field, TestSurface expected, double tolerance)
{
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (!(fabs(test_at_m(field, x, y) - expected(x, y)) <= tolerance))
                test_fail("%g at (%d, %d), not %g", test_at_m(field, x, y), x, y, expected(x, y));
}

/* Evaluates with what is cached, and holds that against a fresh result. Returns how many square
 * metres were patched. */
static inline double patched_m2(const TarnGraph *graph, const char *port)
{
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(TarnBox));
    g_autoptr(TestField) patched =
        test_request(graph, port, (TarnGrid){SIDE, SIDE}, (TarnRequest){.patched = boxes});
    test_assert_fresh(graph, port, patched);
    double area_m2 = 0;
    for (guint i = 0; i < boxes->len; i++) {
        TarnBox box = g_array_index(boxes, TarnBox, i);
        area_m2 += (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]);
    }
    return area_m2;
}
