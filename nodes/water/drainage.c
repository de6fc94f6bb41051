/* The drainage primitives in a logarithmic number of passes: basin merging after Jain et al. 2024,
 * and pointer doubling. Only integers are summed, so the order of threads changes nothing. */
#include "nodes/water/drainage.h"

#include "nodes/processor.h"
#include "nodes/water/flow_tree.h"

enum { FLAGS, BASINS, GROUPS, HOOKS, LOWEST, CHOSEN, EXITS, LEVELS, BUFFER_COUNT };
enum { FLAG_COUNT = 64 };

struct TarnDrainage {
    TarnRun *run;
    TarnField directions;
    bool serial;
    TarnFlowTree *tree;

    TarnField flag, unused; /* one sample each: an integer and a float */
    TarnBuffer *buffers[BUFFER_COUNT];
    TarnBuffer *terms[2]; /* four words a sample, made on first use */
    int merge_rounds;     /* how many the last routing needed */
};

TarnDrainage *tarn_drainage_new(TarnRun *run)
{
    TarnDrainage *self = g_new(TarnDrainage, 1);
    *self = (TarnDrainage){run, tarn_run_scratch(run, run->rect, TARN_IMAGE_INT),
                           tarn_run_prefers_processor(run)};
    if (self->serial)
        return self;
    self->merge_rounds = 4;
    self->flag = tarn_run_scratch(run, (TarnRect){0, 0, 1, 1}, TARN_IMAGE_INT);
    self->unused = tarn_run_scratch(run, self->flag.rect, TARN_IMAGE_FLOAT);
    for (int i = 0; i < BUFFER_COUNT; i++)
        self->buffers[i] =
            tarn_run_buffer(run, i == FLAGS ? FLAG_COUNT : tarn_grid_count(run->grid));
    return self;
}

void tarn_drainage_free(TarnDrainage *drainage)
{
    g_clear_pointer(&drainage->tree, tarn_flow_tree_free);
    g_free(drainage);
}

TarnField tarn_drainage_directions(const TarnDrainage *drainage)
{
    return drainage->directions;
}

/* The phases of shaders/water/merge.comp. */
enum { START, JUMP, LABEL, FIND_LOWEST, CHOOSE, HOOK, REGROUP, CARVE, FILL };

static void merge_pass(TarnDrainage *self, TarnField heights, TarnField filled, int phase,
                       int round)
{
    int32_t args[] = {phase, round};
    TarnPass pass = {"water/merge",
                     self->run->rect,
                     {heights, self->directions, self->flag, filled},
                     .args = TARN_ARGS(args),
                     .cost = 2};
    for (int i = 0; i < BUFFER_COUNT; i++)
        pass.buffers[i] = self->buffers[i];
    tarn_run_pass(self->run, &pass);
}

static void merge_basins(TarnDrainage *self, TarnField heights)
{
    merge_pass(self, heights, heights, START, 0);
    merge_pass(self, heights, heights, JUMP, 0);
    merge_pass(self, heights, heights, LABEL, 0);
    /* Closed groups at least halve each round. Asking whether any is left costs as much as two
     * rounds, so first run as many as the last routing needed. */
    for (int round = 0, asking = self->merge_rounds - 1; round < FLAG_COUNT; round++) {
        for (int phase = FIND_LOWEST; phase <= REGROUP; phase++)
            merge_pass(self, heights, heights, phase, round);
        if (round < asking)
            continue;
        g_autofree int32_t *needed = tarn_run_read(self->run, self->flag, self->flag.rect);
        if (!needed)
            return;
        self->merge_rounds = *needed;
        if (*needed <= round + 1)
            break;
        asking += 2;
    }
    merge_pass(self, heights, heights, CARVE, 0);
}

static void *read_whole(TarnDrainage *self, TarnField field)
{
    return tarn_run_read(self->run, field, self->run->rect);
}

static void write_whole(TarnDrainage *self, TarnField field, const void *samples)
{
    tarn_run_write(self->run, field, self->run->rect, samples, (size_t)self->run->grid.width);
}

void tarn_drainage_route(TarnDrainage *drainage, TarnField heights, TarnRouting routing)
{
    TarnRun *run = drainage->run;
    struct {
        int32_t ends_at_sea;
        float randomness;
        uint32_t seed;
    } args = {routing.ends_at_sea, routing.randomness, routing.seed};
    tarn_run_pass(run, &(TarnPass){"water/descend",
                                   run->rect,
                                   {heights, drainage->directions},
                                   .args = TARN_ARGS(args),
                                   .cost = 3});
    if (!drainage->serial) {
        merge_basins(drainage, heights);
        return;
    }
    g_clear_pointer(&drainage->tree, tarn_flow_tree_free);
    g_autofree float *samples = read_whole(drainage, heights);
    int32_t *directions = read_whole(drainage, drainage->directions);
    if (!directions)
        return;
    drainage->tree = tarn_flow_tree_new(run->grid, samples, directions);
    write_whole(drainage, drainage->directions, directions);
}

static void apply_serially(TarnDrainage *self, void (*apply)(const TarnFlowTree *, float *),
                           TarnField heights, TarnField result)
{
    g_autofree float *samples = read_whole(self, heights);
    if (!samples)
        return;
    apply(self->tree, samples);
    write_whole(self, result, samples);
}

void tarn_drainage_fill(TarnDrainage *drainage, TarnField heights, TarnField filled)
{
    if (drainage->serial)
        apply_serially(drainage, tarn_flow_tree_fill, heights, filled);
    else
        merge_pass(drainage, heights, filled, FILL, 0);
}

/* Round -1 starts and the last one finishes. Those after the longest path's end do nothing. On a
 * small grid a pass costs more than its work, so each round doubles the pointers several times. */
static void double_pointers(TarnDrainage *self, TarnPass pass, int32_t option)
{
    TarnGrid grid = self->run->grid;
    size_t longest = (size_t)(grid.width - 2) * (size_t)(grid.height - 2); /* the edge is outlet */
    int32_t bits = (int32_t)g_bit_storage(longest);
    int32_t doublings = bits <= 16 ? 4 : bits <= 18 ? 3 : 2;
    int32_t rounds = (bits + doublings - 1) / doublings;
    pass.rect = self->run->rect;
    for (int32_t round = -1; round <= rounds; round++) {
        int32_t args[] = {round, rounds, doublings, option};
        pass.args = TARN_ARGS(args);
        tarn_run_pass(self->run, &pass);
    }
}

/* One kernel sums integers and takes the least of floats; it leaves the other two images alone. */
static void gather_from_upstream(TarnDrainage *self, TarnField from, TarnField to, bool least)
{
    TarnBuffer **spare = self->buffers;
    double_pointers(
        self,
        (TarnPass){
            "water/accumulate",
            .fields = {self->directions, least ? self->flag : from, least ? self->flag : to,
                       least ? from : self->unused, least ? to : self->unused},
            .buffers = {spare[FLAGS], spare[GROUPS], spare[HOOKS], spare[LOWEST], spare[CHOSEN]}},
        least);
}

void tarn_drainage_breach(TarnDrainage *drainage, TarnField heights, TarnField breached)
{
    if (drainage->serial)
        apply_serially(drainage, tarn_flow_tree_breach, heights, breached);
    else
        gather_from_upstream(drainage, heights, breached, true);
}

void tarn_drainage_accumulate(TarnDrainage *drainage, TarnField rain, TarnField totals)
{
    if (!drainage->serial) {
        gather_from_upstream(drainage, rain, totals, false);
        return;
    }
    g_autofree uint32_t *samples = read_whole(drainage, rain);
    if (!samples)
        return;
    tarn_flow_tree_accumulate(drainage->tree, samples);
    write_whole(drainage, totals, samples);
}

void tarn_drainage_solve(TarnDrainage *drainage, TarnField factor, TarnField constant,
                         TarnField limit, TarnField result)
{
    if (!drainage->serial) {
        for (int i = 0; i < 2 && !drainage->terms[1]; i++)
            drainage->terms[i] =
                tarn_run_buffer(drainage->run, 4 * tarn_grid_count(drainage->run->grid));
        double_pointers(
            drainage,
            (TarnPass){
                "water/solve", .fields = {drainage->directions, factor, constant, limit, result},
                .buffers = {drainage->buffers[FLAGS], drainage->terms[0], drainage->terms[1]},
                .cost = 3},
            0);
        return;
    }
    g_autofree float *factors = read_whole(drainage, factor);
    g_autofree float *constants = read_whole(drainage, constant);
    g_autofree float *limits = read_whole(drainage, limit);
    if (!limits)
        return;
    tarn_flow_tree_solve(drainage->tree, factors, constants, limits);
    write_whole(drainage, result, limits);
}
