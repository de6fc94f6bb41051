#include "nodes/masks/horizon.h"

enum {
    ONE = 1 << 16,         /* in the shear's fixed point */
    NEAR_CELLS = 3,        /* of the swept grid; a finer one looks that far by itself */
    STEPS_PER_PASS = 1024, /* software devices cut long loops */
    MOST_AT_ONCE = 4,      /* directions in one sweep */
};

/* The arguments in shaders/masks/horizon.glsl. */
typedef struct {
    TarnGrid grid;
    int32_t axis, backward, shear, slot;
    float run_m;
    int32_t first_sight;
    float toward[2];
    float elevation, softness, weight, near_m;
} Sweep;

/* Those in shaders/masks/sweep.comp. */
typedef struct {
    int32_t axis[MOST_AT_ONCE], backward[MOST_AT_ONCE], shear[MOST_AT_ONCE];
    int32_t first_line[MOST_AT_ONCE], lines[MOST_AT_ONCE], end[MOST_AT_ONCE];
    TarnGrid grid;
    int32_t first_step, end_step;
} Batch;

static double near_reach_m(const TarnWorld *world, TarnGrid swept)
{
    return NEAR_CELLS *
           hypot(tarn_world_step_m(world, swept, 0), tarn_world_step_m(world, swept, 1));
}

/* Lines run away from the sight, one sample at a time along the axis that they follow most. */
static Sweep plan_sweep(const TarnWorld *world, TarnGrid grid, TarnSight sight)
{
    double east = sin(sight.azimuth_deg * G_PI / 180);
    double north = cos(sight.azimuth_deg * G_PI / 180);
    double per_m[2] = {-east / tarn_world_step_m(world, grid, 0),
                       north / tarn_world_step_m(world, grid, 1)};
    int axis = fabs(per_m[1]) > fabs(per_m[0]);
    return (Sweep){grid,
                   axis,
                   per_m[axis] < 0,
                   (int32_t)lround(ONE * per_m[1 - axis] / fabs(per_m[axis])),
                   .run_m = (float)(1 / fabs(per_m[axis])),
                   .toward = {(float)east, (float)north},
                   .elevation = (float)(sight.elevation_deg * G_PI / 180),
                   .softness = (float)(sight.softness_deg * G_PI / 180)};
}

/* The lines that cross a rectangle of the swept grid, as far as its end. */
static void add_lines(Batch *batch, const Sweep *sweep, TarnRect rect)
{
    int start[] = {rect.x, rect.y};
    int size[] = {rect.width, rect.height};
    int along = sweep->axis;
    int first = sweep->backward ? tarn_grid_side(sweep->grid, along) - start[along] - size[along]
                                : start[along];
    int end = first + size[along];
    double shear = (double)sweep->shear / ONE;
    int slot = sweep->slot;
    batch->axis[slot] = sweep->axis;
    batch->backward[slot] = sweep->backward;
    batch->shear[slot] = sweep->shear;
    batch->first_line[slot] = start[1 - along] - (int)ceil(MAX(first * shear, end * shear)) - 1;
    batch->lines[slot] = MIN(size[1 - along] + (int)ceil(size[along] * fabs(shear)) + 5,
                             tarn_grid_side(sweep->grid, 1 - along) + 1);
    batch->end[slot] = end;
}

static void sweep_lines(TarnRun *run, const Sweep *sweeps, int count, TarnField heights,
                        TarnField hull)
{
    Batch batch = {.grid = sweeps->grid};
    TarnRect needed = tarn_rect_grow(tarn_rect_map(run->rect, run->grid, batch.grid), NEAR_CELLS,
                                     NEAR_CELLS, batch.grid);
    int lines = 0;
    int end = 0;
    for (int i = 0; i < count; i++) {
        add_lines(&batch, &sweeps[i], needed);
        lines = MAX(lines, batch.lines[i]);
        end = MAX(end, batch.end[i]);
    }
    for (; batch.first_step < end; batch.first_step = batch.end_step) {
        batch.end_step = MIN(batch.first_step + STEPS_PER_PASS, end);
        tarn_run_pass(run, &(TarnPass){"masks/sweep",
                                       {0, 0, lines, count},
                                       {run->inputs[1], heights, hull},
                                       .args = TARN_ARGS(batch),
                                       .cost = 6.0f * (float)(batch.end_step - batch.first_step)});
    }
}

/* The plan allows for one direction's records. More are taken only out of a budget's slack. */
static int count_at_once(const TarnRun *run, TarnGrid swept, int sights)
{
    uint64_t bytes = tarn_grid_count(swept) * 2 * sizeof(float) * MOST_AT_ONCE;
    bool fits = bytes <= tarn_gpu_budget_bytes(run->gpu) / 16 &&
                2 * (tarn_grid_longer(swept) + 1) <= tarn_gpu_info(run->gpu)->max_image_side;
    return fits && sights > 1 ? MOST_AT_ONCE : 1;
}

void tarn_horizon_run(TarnRun *run, const TarnHorizonSum *sum)
{
    TarnGrid swept = *(const TarnGrid *)run->args;
    TarnSight sights[TARN_MAX_SIGHTS];
    int count = sum->list_sights(run->node, sights);
    int at_once = count_at_once(run, swept, count);
    int across = at_once > 1 ? 2 : 1;
    TarnRect records = {0, 0, across * (swept.width + 1), across * (swept.height + 1)};
    TarnField heights = tarn_run_scratch(run, records, TARN_IMAGE_FLOAT);
    TarnField hull = tarn_run_scratch(run, records, TARN_IMAGE_INT);
    Sweep sweeps[TARN_MAX_SIGHTS];
    for (int i = 0; i < count; i++) {
        Sweep *sweep = &sweeps[i];
        *sweep = plan_sweep(run->world, swept, sights[i]);
        sweep->slot = i % at_once;
        sweep->first_sight = i == 0;
        sweep->weight = 1.0f / (float)count;
        sweep->near_m = tarn_grid_equal(swept, run->grid) ? 0 : (NEAR_CELLS - 1) * sweep->run_m;
    }
    for (int i = 0; i < count && tarn_run_goes_on(run); i++) {
        if (sweeps[i].slot == 0)
            sweep_lines(run, &sweeps[i], MIN(at_once, count - i), heights, hull);
        tarn_run_pass(run,
                      &(TarnPass){sum->kernel,
                                  run->rect,
                                  {run->inputs[0], heights, hull, run->outputs[0], run->outputs[1]},
                                  .args = TARN_ARGS(sweeps[i]),
                                  .cost = 8});
    }
}

TarnPlane tarn_expand_horizons(TarnExpansion *expansion, const TarnHorizonSum *sum,
                               void (*run)(TarnRun *))
{
    TarnGrid grid = expansion->grid;
    bool whole = tarn_grid_longer(grid) <= tarn_expand_param(expansion, "grid");
    TarnGrid swept = whole ? grid : tarn_own_grid(expansion);
    TarnPlane terrain = tarn_expand_input(expansion, "terrain", grid);
    TarnPlane distant = terrain;
    if (!whole) { /* a global copy stays in the cache from tile to tile */
        float unchanged[] = {1, 0, 0};
        distant = tarn_expand_stage(
            expansion, &(TarnStageSpec){"core/scale", .grid = swept,
                                        .inputs = {{tarn_expand_input(expansion, "terrain", swept),
                                                    tarn_footprint_global()}},
                                        .args = TARN_ARGS(unchanged), .generic = true});
    }
    TarnSight sights[TARN_MAX_SIGHTS];
    TarnFootprint near =
        tarn_footprint_within(expansion, grid, near_reach_m(expansion->world, swept), 2);
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){
            sum->kernel, run, grid,
            .inputs = {{terrain, near},
                       {distant, whole ? tarn_footprint_global() : tarn_footprint_all_of(swept)}},
            .outputs = sum->outputs, .args = TARN_ARGS(swept),
            .cost = 14.0f * (float)sum->list_sights(expansion->node, sights), .scratch = 2});
}
