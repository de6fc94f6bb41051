#include "app/cli/bench/bench.h"

#include "nodes/climate/stroke.h"
#include "nodes/climate/wiring.h"

static TarnGraph *dressed_land(void)
{
    TarnGraph *graph = tarn_graph_new();
    tarn_edit_connect(graph, tarn_edit_add_node(graph, "noise", "land", NULL), NULL,
                      tarn_edit_add_node(graph, "biome", "it", NULL), "terrain", NULL);
    tarn_biome_edit_wire_climate(graph, "it", NULL);
    return graph;
}

/* A line across the chart, in a colour that no earlier one had. */
static void paint_a_stroke(TarnGraph *graph)
{
    static uint8_t red;
    g_autofree BiomeEdits *before = tarn_biome_edits_read(tarn_graph_find(graph, "it"), NULL);
    g_autofree BiomeTouch *touch = g_new0(BiomeTouch, 1);
    for (int column = 50; column < 80; column++)
        tarn_biome_touch_chart(touch, BIOME_FLAT, column, 80, 5);
    BiomeBrush brush = {{{red++, 90, 40}, 200, BIOME_SOIL, 2}, BIOME_PAINTS_ALL, 1};
    tarn_biome_edit_put_stroke(graph, "it", before, &brush, touch);
}

const BenchCase bench_climate_cases[] = {
    {"a stroke on the biome table", BENCH_EDIT, 4097, 8, .graph = dressed_land,
     .edit = paint_a_stroke},
    {"climate, after the wind turns", BENCH_EDIT, 4097, 0, "climate", "wind_deg",
     .port = "humidity"},
    {"terrain library, after an edit", BENCH_EDIT, 4097, 0, "terrain_library", "strength"},
    {0},
};
