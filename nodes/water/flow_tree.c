#include "nodes/water/flow_tree.h"

#include <string.h>

/* Two adjacent samples of different basins. Its id is 4 × the first + the direction to the second.
 */
typedef struct {
    float height;
    int32_t id;
    int32_t ends[2]; /* their groups of basins, as of the last round */
} Pass;

typedef struct {
    TarnFlowTree *tree;
    int offsets[8];
    int32_t *basins; /* by sample; all that reach an outlet are basin 0 */
    int count;
    int32_t *groups; /* by basin: another of its group, or itself */
    int32_t *exits;  /* by basin: 8 × the sample that it leaves by + the direction; or -1 */
} Merging;

static void find_receivers(TarnFlowTree *tree, const int *offsets)
{
    for (int32_t i = 0; i < (int32_t)tarn_grid_count(tree->grid); i++)
        tree->receivers[i] = tree->directions[i] < TARN_PIT ? i + offsets[tree->directions[i]] : i;
}

static void sort_upstream_first(TarnFlowTree *tree)
{
    enum { TAKEN = 255 };
    int32_t count = (int32_t)tarn_grid_count(tree->grid);
    g_autofree uint8_t *donors = g_malloc0((size_t)count);
    for (int32_t i = 0; i < count; i++)
        if (tree->receivers[i] != i)
            donors[tree->receivers[i]]++;
    int32_t sorted = 0;
    for (int32_t start = 0; start < count; start++)
        for (int32_t i = start; donors[i] == 0; i = tree->receivers[i]) {
            tree->order[sorted++] = i;
            donors[i] = TAKEN;
            if (tree->receivers[i] != i)
                donors[tree->receivers[i]]--;
        }
    g_assert(sorted == count);
}

static void label_basins(Merging *merging)
{
    const TarnFlowTree *tree = merging->tree;
    merging->count = 1;
    for (size_t k = tarn_grid_count(tree->grid); k-- > 0;) {
        int32_t i = tree->order[k];
        if (tree->receivers[i] != i)
            merging->basins[i] = merging->basins[tree->receivers[i]];
        else
            merging->basins[i] = tree->directions[i] == TARN_OUTLET ? 0 : merging->count++;
    }
}

static GArray *list_passes(const Merging *merging, const float *heights)
{
    TarnGrid grid = merging->tree->grid;
    GArray *passes = g_array_new(FALSE, FALSE, sizeof(Pass));
    /* The edge is all outlet, so a pair that wraps from one row to the next is never a pass. */
    int32_t count = (int32_t)tarn_grid_count(grid);
    for (int32_t i = 0; i < count; i++)
        for (int d = 0; d < 4; d++) {
            int32_t other = i + merging->offsets[d];
            if (other >= count || merging->basins[i] == merging->basins[other])
                continue;
            Pass pass = {MAX(heights[i], heights[other]),
                         4 * i + d,
                         {merging->basins[i], merging->basins[other]}};
            g_array_append_val(passes, pass);
        }
    return passes;
}

static int32_t group_of(Merging *merging, int32_t basin)
{
    while (merging->groups[basin] != basin)
        basin = merging->groups[basin] = merging->groups[merging->groups[basin]];
    return basin;
}

static int32_t beyond(const Merging *merging, int32_t exit)
{
    return exit / 8 + merging->offsets[exit % 8];
}

static int32_t reversed(const Merging *merging, int32_t exit)
{
    return 8 * beyond(merging, exit) + (exit % 8 ^ 4);
}

/* The group drained to its lowest basin; now all of it must drain to this exit. */
static void leave_by(Merging *merging, int32_t exit)
{
    while (exit >= 0) {
        int32_t *held = &merging->exits[merging->basins[exit / 8]];
        int32_t old = *held;
        *held = exit;
        exit = old < 0 ? old : reversed(merging, old);
    }
}

/* One round of Boruvka's algorithm: each closed group leaves by its lowest pass. */
static void merge_round(Merging *merging, GArray *passes)
{
    g_autofree const Pass **lowest = g_new0(const Pass *, (size_t)merging->count);
    guint kept = 0;
    for (guint k = 0; k < passes->len; k++) {
        Pass pass = g_array_index(passes, Pass, k);
        for (int end = 0; end < 2; end++)
            pass.ends[end] = group_of(merging, pass.ends[end]);
        if (pass.ends[0] == pass.ends[1])
            continue;
        Pass *stored = &g_array_index(passes, Pass, kept++);
        *stored = pass;
        for (int end = 0; end < 2; end++) /* ids rise along the list, so the first of equals wins */
            if (!lowest[pass.ends[end]] || pass.height < lowest[pass.ends[end]]->height)
                lowest[pass.ends[end]] = stored;
    }
    for (int32_t group = 1; group < merging->count; group++) {
        const Pass *pass = lowest[group];
        if (!pass)
            continue;
        int32_t other = pass->ends[pass->ends[0] == group];
        if (other != 0 && lowest[other] == pass && group < other)
            continue; /* they chose each other */
        int32_t exit = pass->id / 4 * 8 + pass->id % 4;
        leave_by(merging, pass->ends[0] == group ? exit : reversed(merging, exit));
        merging->groups[group] = other;
    }
    g_array_set_size(passes, kept);
}

static void carve(const Merging *merging, int32_t exit)
{
    int32_t *directions = merging->tree->directions;
    int32_t sample = exit / 8;
    for (int32_t direction = exit % 8;;) {
        int32_t old = directions[sample];
        directions[sample] = direction;
        if (old >= TARN_PIT)
            return;
        sample += merging->offsets[old];
        direction = old ^ 4;
    }
}

TarnFlowTree *tarn_flow_tree_new(TarnGrid grid, const float *heights, int32_t *directions)
{
    size_t count = tarn_grid_count(grid);
    TarnFlowTree *tree = g_new(TarnFlowTree, 1);
    *tree = (TarnFlowTree){grid, directions, g_new(int32_t, count), g_new0(int32_t, count)};
    g_autofree int32_t *basins = g_new0(int32_t, count);
    Merging merging = {tree, .basins = basins};
    for (int d = 0; d < 8; d++)
        merging.offsets[d] = tarn_neighbour_offset(grid, d);
    find_receivers(tree, merging.offsets);
    sort_upstream_first(tree);
    label_basins(&merging);
    if (merging.count == 1)
        return tree;

    g_autofree int32_t *groups = merging.groups = g_new(int32_t, (size_t)merging.count);
    g_autofree int32_t *exits = merging.exits = g_new(int32_t, (size_t)merging.count);
    for (int32_t basin = 0; basin < merging.count; basin++) {
        groups[basin] = basin;
        exits[basin] = -1;
    }
    g_autoptr(GArray) passes = list_passes(&merging, heights);
    while (passes->len)
        merge_round(&merging, passes);
    for (int32_t basin = 1; basin < merging.count; basin++)
        carve(&merging, exits[basin]);
    find_receivers(tree, merging.offsets);
    sort_upstream_first(tree);
    return tree;
}

void tarn_flow_tree_free(TarnFlowTree *tree)
{
    g_free(tree->directions);
    g_free(tree->receivers);
    g_free(tree->order);
    g_free(tree);
}

void tarn_flow_tree_fill(const TarnFlowTree *tree, float *heights)
{
    for (size_t k = tarn_grid_count(tree->grid); k-- > 0;) {
        int32_t i = tree->order[k];
        heights[i] = MAX(heights[i], heights[tree->receivers[i]]);
    }
}

void tarn_flow_tree_breach(const TarnFlowTree *tree, float *heights)
{
    for (size_t k = 0; k < tarn_grid_count(tree->grid); k++) {
        int32_t i = tree->order[k];
        heights[tree->receivers[i]] = MIN(heights[tree->receivers[i]], heights[i]);
    }
}

void tarn_flow_tree_accumulate(const TarnFlowTree *tree, uint32_t *rain)
{
    for (size_t k = 0; k < tarn_grid_count(tree->grid); k++) {
        int32_t i = tree->order[k];
        if (tree->receivers[i] != i)
            rain[tree->receivers[i]] += rain[i];
    }
}

void tarn_flow_tree_solve(const TarnFlowTree *tree, const float *factor, const float *constant,
                          float *limit)
{
    for (size_t k = tarn_grid_count(tree->grid); k-- > 0;) {
        int32_t i = tree->order[k];
        int32_t receiver = tree->receivers[i];
        float value = constant[i] + (receiver == i ? 0 : factor[i] * limit[receiver]);
        limit[i] = MIN(limit[i], value);
    }
}
