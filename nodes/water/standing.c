#include "nodes/water/standing.h"

TarnPlane tarn_flood_to_levels(TarnExpansion *expansion, TarnPlane ground, TarnPlane levels)
{
    TarnGrid from = tarn_plane_grid(expansion, levels);
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"water/flood", .grid = tarn_plane_grid(expansion, ground),
                                    .inputs = {{ground}, {levels}}, .outputs = 2,
                                    .args = TARN_ARGS(from), .cost = 3, .generic = true});
}

/* Jump flooding (Rong and Tan 2006). Each sample holds the way to the nearest shore that it knows.
 */
static void run_distance(TarnRun *run)
{
    TarnField ways[2][2];
    for (int i = 0; i < 4; i++)
        ways[i / 2][i % 2] = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField *now = ways[0];
    tarn_run_pass(
        run,
        &(TarnPass){"water/shore_start", run->rect, {run->inputs[0], now[0], now[1]}, .cost = 3});
    for (int power = (int)g_bit_storage((gulong)tarn_grid_longer(run->grid) - 1); power-- > 0;) {
        int32_t jump = 1 << power;
        TarnField *next = ways[now == ways[0]];
        tarn_run_pass(run, &(TarnPass){"water/shore_jump",
                                       run->rect,
                                       {now[0], now[1], next[0], next[1]},
                                       .args = TARN_ARGS(jump),
                                       .cost = 6});
        now = next;
    }
    tarn_run_pass(run, &(TarnPass){"water/shore_end",
                                   run->rect,
                                   {run->inputs[0], now[0], now[1], run->outputs[0]}});
}

TarnPlane tarn_distance_to_shore(TarnExpansion *expansion, TarnPlane above_water)
{
    return tarn_expand_stage(expansion, &(TarnStageSpec){"water/shore",
                                                         run_distance,
                                                         tarn_plane_grid(expansion, above_water),
                                                         {{above_water, tarn_footprint_global()}},
                                                         .cost = 64,
                                                         .scratch = 4,
                                                         .generic = true});
}
