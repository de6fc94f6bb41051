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

/* What a level adds is kept apart from what it started with, which may be far larger. */
typedef struct {
    TarnRect rect;
    TarnField tangent, start[2];
    TarnField moved[4]; /* east and south: what is added, and then that with its momentum */
} Level;

static TarnSlumpPace pace;

void tarn_slump_force_pace(TarnSlumpPace forced)
{
    pace = forced;
}

static float momentum_at(int step)
{
    return (float)step / (float)(step + 3); /* Nesterov's */
}

static void take_steps(TarnRun *run, const Level *level, Step args)
{
    const TarnField *start = level->start;
    const TarnField *moved = level->moved;
    TarnField change = tarn_run_scratch(run, level->rect, TARN_IMAGE_FLOAT);
    for (int step = 0; step < args.steps; step++) {
        args.momentum = momentum_at(step);
        tarn_run_pass(run, &(TarnPass){"erosion/slump_change",
                                       level->rect,
                                       {start[0], start[1], moved[2], moved[3], change},
                                       .cost = 3});
        tarn_run_pass(run, &(TarnPass){"erosion/slump",
                                       level->rect,
                                       {run->inputs[GROUND], change, level->tangent, start[0],
                                        start[1], moved[0], moved[1], moved[2], moved[3]},
                                       .args = TARN_ARGS(args),
                                       .cost = 5});
    }
}

/* The same steps, eight to a pass. After a brush's dab, a GPU's time goes to starting passes. */
static void take_leaps(TarnRun *run, Level *level, Step step)
{
    enum { LEAP = 8, TILE = 16, GROUP_WIDTH = 32, GROUP_HEIGHT = 8 }; /* as in the kernel */
    struct {
        TarnRect rect;
        float reach_m;
        int32_t steps;
        float momenta[LEAP];
    } args = {level->rect, step.reach_m};
    /* Tiles lie alike in every request, so each sample meets the same instructions. */
    TarnRect rect = level->rect;
    TarnPass pass = {"erosion/slump_leap",
                     {0, 0, (rect.x % TILE + rect.width + TILE - 1) / TILE * GROUP_WIDTH,
                      (rect.y % TILE + rect.height + TILE - 1) / TILE * GROUP_HEIGHT},
                     {run->inputs[GROUND], level->tangent, level->start[0], level->start[1]},
                     .args = TARN_ARGS(args),
                     .cost = 8 * LEAP};
    TarnField *from = pass.fields + 4;
    TarnField *to = pass.fields + 8;
    for (int i = 0; i < 4; i++)
        from[i] = tarn_run_scratch(run, level->rect, TARN_IMAGE_FLOAT);
    for (int done = 0; done < step.steps; done += LEAP) {
        args.steps = MIN(LEAP, step.steps - done);
        for (int i = 0; i < LEAP; i++)
            args.momenta[i] = momentum_at(done + i);
        for (int i = 0; i < 4; i++) {
            to[i] = from[i];
            from[i] = level->moved[i];
            level->moved[i] = to[i];
        }
        tarn_run_pass(run, &pass);
    }
}

static void run_level(TarnRun *run)
{
    Args args = *(const Args *)run->args;
    Level level = {tarn_rect_grow(run->rect, HALO, HALO, run->grid)};
    const TarnField *start = level.start;
    const TarnField *moved = level.moved;
    level.tangent = tarn_run_scratch(run, level.rect, TARN_IMAGE_FLOAT);
    for (int axis = 0; axis < 2; axis++)
        level.start[axis] = tarn_run_scratch(run, level.rect, TARN_IMAGE_FLOAT);
    for (int i = 0; i < 4; i++)
        level.moved[i] = tarn_run_scratch(run, level.rect, TARN_IMAGE_FLOAT);
    tarn_run_pass(
        run, &(TarnPass){"erosion/slump_start",
                         level.rect,
                         {run->inputs[TALUS], run->inputs[EAST], run->inputs[SOUTH], level.tangent,
                          start[0], start[1], moved[0], moved[1], moved[2], moved[3]},
                         .args = TARN_ARGS(args.lag),
                         .cost = 4});
    if (pace ? pace == TARN_SLUMP_STEPS : tarn_gpu_info(run->gpu)->software)
        take_steps(run, &level, args.step);
    else
        take_leaps(run, &level, args.step);
    tarn_run_pass(run, &(TarnPass){"erosion/slump_end",
                                   run->rect,
                                   {start[0], start[1], moved[0], moved[1], run->outputs[0],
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
                          .scratch = 11,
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
