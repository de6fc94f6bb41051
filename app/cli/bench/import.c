#include "app/cli/bench/bench.h"

#include "nodes/nodes.h"

#include <math.h>

enum { SIDE = 4097 };

/* The file is packed, so that nothing is left on the disk. */
static TarnGraph *import_hills(void)
{
    uint16_t *samples = g_new(uint16_t, (size_t)SIDE * SIDE);
    for (size_t row = 0; row < SIDE; row++) {
        double wave = 12 * cos((double)row / 170);
        for (size_t column = 0; column < SIDE; column++)
            samples[row * SIDE + column] = (uint16_t)(30000 + wave * abs((int)column % 900 - 450));
    }
    TarnGraph *graph = tarn_project_with("import", "it");
    tarn_edit_set_param(graph, "it", "path", g_variant_new_string("hills.r16"), NULL);
    g_hash_table_insert(graph->files, (char *)g_intern_string("hills.r16"),
                        g_bytes_new_take(samples, sizeof *samples * SIDE * SIDE));
    return graph;
}

static bool read_anew(Bench *bench, GError **error)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, shelf);
    return tarn_snapshot_check(snapshot, "it", error);
}

const BenchCase bench_import_cases[] = {
    {"import, reading a 4097 RAW", BENCH_COLD, SIDE, .on_processor = true, .graph = import_hills,
     .run = read_anew},
    {"import, turning", BENCH_EDIT, 1025, .edited = "turn_deg", .settings = "it.turn_deg=20",
     .on_processor = true, .graph = import_hills},
    {0},
};
