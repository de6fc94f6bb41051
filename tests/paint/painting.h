/* What the paint suites share. The layer that is painted is always "it". */
#pragma once

#include "tests/support.h"

#include "core/paint/brush.h"

static inline TarnGraph *hills(const char *more)
{
    return test_graph(1024, 1024,
                      JSON({"id": "land", "type": "noise", "params": {"feature_m": 300, "height_m": 200, "base_m": 900}},
             {"id": "blurred", "type": "blur", "inputs": {"in": "land"}, "params": {"radius_m": 24}},
             {"id": "it", "type": "paint", "inputs": {"in": "land"}} %s),
                                         more);
}

static inline TarnBrush brush_of(TarnBrushKind kind, double size_m, float value)
{
    return (TarnBrush){kind, size_m, 1, 0.5, 0.1, .value = {value, value, value}};
}

static inline TarnGround *ground_of(const TarnGraph *graph, const char *id)
{
    g_autoptr(TestField) field = test_evaluate(graph, id, 257, 257);
    return tarn_ground_new(&graph->world, field->grid, g_steal_pointer(&field->samples));
}

/* Draws a straight stroke in this many events. */
static inline void stroke_in_steps(TarnGraph **graph, TarnBrush brush, TarnTouch from, TarnTouch to,
                                   int steps)
{
    bool reads = tarn_brush_reads_beneath(&brush);
    g_autoptr(TarnGround) land = reads ? ground_of(*graph, "land") : NULL;
    g_autoptr(TarnGround) blurred = reads ? ground_of(*graph, "blurred") : NULL;
    g_autoptr(TarnStroke) stroke =
        tarn_stroke_new(tarn_graph_find(*graph, "it"), &brush, &(TarnBeneath){{land}, blurred});
    for (int i = 0; i <= steps; i++) {
        double t = (double)i / MAX(steps, 1);
        tarn_stroke_move(stroke, (TarnTouch){{from.place_m[0] * (1 - t) + to.place_m[0] * t,
                                              from.place_m[1] * (1 - t) + to.place_m[1] * t},
                                             from.pressure * (1 - t) + to.pressure * t});
        TarnGraph *draft = tarn_graph_copy(*graph);
        tarn_edit_put_stroke(draft, "it", stroke);
        test_replace(graph, draft);
    }
}

static inline void stroke(TarnGraph **graph, TarnBrush brush, double from_x, double from_y,
                          double to_x, double to_y)
{
    stroke_in_steps(graph, brush, (TarnTouch){{from_x, from_y}, 1}, (TarnTouch){{to_x, to_y}, 1},
                    3);
}

static inline void dab(TarnGraph **graph, TarnBrush brush, double x, double y)
{
    stroke_in_steps(graph, brush, (TarnTouch){{x, y}, 1}, (TarnTouch){{x, y}, 1}, 0);
}

/* What the layer adds to the land. */
static inline TestField *change_of(const TarnGraph *graph, int size)
{
    g_autoptr(TestField) it = test_evaluate(graph, "it", size, size);
    g_autoptr(TestField) land = test_evaluate(graph, "land", size, size);
    return test_difference(it, land);
}

static inline TarnPaintSummary summary_of(const TarnGraph *graph)
{
    return tarn_paint_summary(tarn_graph_find(graph, "it"));
}
