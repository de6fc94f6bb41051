#include "nodes/water/channel.h"

#include "nodes/paths/pieces.h"

/* As in shaders/water/channel.comp. */
typedef struct {
    float bed_m, bed_per_width, raise_m;
    int32_t at_bottom;
} Args;

static double cell_of(const TarnWorld *world, TarnGrid grid)
{
    return MAX(tarn_world_step_m(world, grid, 0), tarn_world_step_m(world, grid, 1));
}

static void draw_water(TarnRun *run)
{
    TarnPass pass = {"water/channel",
                     run->rect,
                     {run->inputs[1], run->inputs[2], run->outputs[0], run->outputs[1],
                      run->outputs[2], run->outputs[3]},
                     .args = {run->args, sizeof(Args)},
                     .cost = 8};
    TarnPieceReach reach = {.beyond_m = cell_of(run->world, run->grid)};
    tarn_pieces_pass(run, tarn_run_shapes(run, 0), &reach, &pass);
}

void tarn_expand_channel_water(TarnExpansion *expansion, TarnPlane paths, TarnPlane carved,
                               TarnPlane lake_depth, const TarnTerraform *section)
{
    static const char *const ports[] = {"water", "water_depth", "velocity_east", "velocity_north"};
    TarnGrid grid = tarn_plane_grid(expansion, carved);
    Args args = {section->bed_m, section->bed_per_width, section->raise_m, section->path_at};
    TarnStageSpec spec = {
        "water/channel",
        draw_water,
        grid,
        {{paths, .reach_m = cell_of(expansion->world, grid)},
         {carved},
         {lake_depth.stage ? lake_depth : tarn_expand_constant(expansion, 0, grid)}},
        .outputs = 4,
        .args = TARN_ARGS(args),
        .cost = 8,
        .generic = true};
    TarnPlane water = tarn_expand_stage(expansion, &spec);
    for (int i = 0; i < spec.outputs; i++)
        tarn_expand_output(expansion, ports[i], tarn_plane_sibling(water, i));
}
