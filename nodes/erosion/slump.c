#include "nodes/erosion/slump.h"

/* The smallest levels move the most and cost the least, so they get time to settle. */
enum { STEPS = 40, HALO = STEPS + 2, SMALL_SIDE = 257, SMALL_STEPS = 100 };
enum { GROUND, TALUS, EAST, SOUTH };

typedef struct {
    float reach_m, momentum;
    int32_t steps;
} Step;

typedef struct {
    Step step;
    float lag[2];
    int32_t fraction_bits;
} Args;

static void run_level(TarnRun *run)
{
    Args args = *(const Args *)run->args;
    TarnRect rect = tarn_rect_grow(run->rect, HALO, HALO, run->grid);
    /* What a level adds is kept apart from what it started with, which may be far larger. */
    TarnField start[2], added[2], ahead[2];
    for (int axis = 0; axis < 2; axis++) {
        start[axis] = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
        added[axis] = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
        ahead[axis] = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
    }
    TarnField tangent = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
    TarnField change = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
    tarn_run_pass(run,
                  &(TarnPass){"erosion/slump_start",
                              rect,
                              {run->inputs[TALUS], run->inputs[EAST], run->inputs[SOUTH], tangent,
                               start[0], start[1], added[0], added[1], ahead[0], ahead[1]},
                              .args = TARN_ARGS(args.lag),
                              .cost = 4});
    for (int step = 0; step < args.step.steps; step++) {
        args.step.momentum = (float)step / (float)(step + 3); /* Nesterov's */
        tarn_run_pass(run, &(TarnPass){"erosion/slump_change",
                                       rect,
                                       {start[0], start[1], ahead[0], ahead[1], change},
                                       .cost = 3});
        tarn_run_pass(run, &(TarnPass){"erosion/slump",
                                       rect,
                                       {run->inputs[GROUND], change, tangent, start[0], start[1],
                                        added[0], added[1], ahead[0], ahead[1]},
                                       .args = TARN_ARGS(args.step),
                                       .cost = 5});
    }
    tarn_run_pass(run, &(TarnPass){"erosion/slump_end",
                                   run->rect,
                                   {start[0], start[1], added[0], added[1], run->outputs[0],
                                    run->outputs[1], run->outputs[2]},
                                   .args = TARN_ARGS(args.fraction_bits),
                                   .cost = 5});
}

static Args plan_level(const TarnExpansion *expansion, int level, TarnGrid grid, double reach_m,
                       TarnSlump before)
{
    bool small = level <= 0 && tarn_grid_longer(grid) <= SMALL_SIDE;
    Args args = {{(float)reach_m, .steps = small ? SMALL_STEPS : STEPS}};
    TarnGrid coarse = before.east.stage ? tarn_plane_grid(expansion, before.east) : grid;
    for (int axis = 0; axis < 2; axis++) {
        double ratio = (tarn_grid_side(grid, axis) - 1.0) / (tarn_grid_side(coarse, axis) - 1);
        args.lag[axis] = (float)CLAMP((ratio - 1) / 2, 0, 1);
    }
    /* Too fine a unit to show in a slope. At a millimetre, a float height takes it whole. */
    double step_m = tarn_world_step_m(expansion->world, grid, 0);
    args.fraction_bits = (int32_t)CLAMP(13 - floor(log2(step_m)), 10, 16);
    return args;
}

TarnSlump tarn_slump_level(TarnExpansion *expansion, int level, TarnPlane ground,
                           TarnPlane talus_deg, double reach_m, TarnSlump before)
{
    TarnGrid grid = tarn_plane_grid(expansion, ground);
    Args args = plan_level(expansion, level, grid, reach_m, before);
    TarnFootprint halo = tarn_pyramid_footprint(level, HALO);
    TarnStageSpec spec = {"erosion/slump",
                          run_level,
                          grid,
                          {{ground, halo}, {talus_deg, halo}},
                          .outputs = 3,
                          .args = TARN_ARGS(args),
                          .cost = 8 * (float)args.step.steps,
                          .scratch = 8,
                          .generic = true};
    TarnPlane carried[] = {before.east, before.south};
    for (int axis = 0; axis < 2; axis++)
        spec.inputs[EAST + axis] =
            (TarnStageInput){carried[axis].stage ? tarn_expand_resample(expansion, carried[axis],
                                                                        grid, TARN_RESAMPLE_CUBIC)
                                                 : tarn_expand_constant(expansion, 0, grid),
                             halo};
    TarnPlane first = tarn_expand_stage(expansion, &spec);
    return (TarnSlump){first, tarn_plane_sibling(first, 1), tarn_plane_sibling(first, 2)};
}
