#include "nodes/climate/patch.h"

#include "nodes/water/flow_tree.h"

#include <math.h>

static size_t square(int side)
{
    return (size_t)side * (size_t)side;
}

/* Resizes each row with a tent filter, and returns them as columns. */
static float *resize_rows(const float *samples, int rows, int length, int new_length)
{
    float *columns = g_new0(float, (size_t)rows *(size_t)new_length);
    double ratio = (length - 1.0) / (new_length - 1);
    double width = MAX(ratio, 1);
    for (int i = 0; i < new_length; i++) {
        int first = (int)MAX(ceil(i * ratio - width), 0);
        int last = (int)MIN(i * ratio + width, length - 1);
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            double total = 0;
            for (int k = first; k <= last; k++) {
                double weight = width - fabs(k - i * ratio);
                sum += weight * samples[(size_t)row * (size_t)length + (size_t)k];
                total += weight;
            }
            columns[(size_t)i * (size_t)rows + (size_t)row] = (float)(sum / total);
        }
    }
    return columns;
}

float *terrain_patch_resized(const float *samples, int side, int new_side)
{
    if (side == new_side)
        return g_memdup2(samples, square(side) * sizeof *samples);
    g_autofree float *halfway = resize_rows(samples, side, side, new_side);
    return resize_rows(halfway, new_side, side, new_side);
}

/* Each way down counts for a little more or less than it is, or rivers would follow the grid. */
static TarnFlowTree *route(const float *heights, int side, GRand *random)
{
    TarnGrid grid = {side, side};
    int32_t *directions = g_new(int32_t, square(side));
    for (int y = 0, i = 0; y < side; y++) {
        for (int x = 0; x < side; x++, i++) {
            bool edge = x == 0 || y == 0 || x == side - 1 || y == side - 1;
            directions[i] = edge ? TARN_OUTLET : TARN_PIT;
            uint32_t draws = g_rand_int(random);
            float steepest = 0;
            for (int way = 0; way < 8 && !edge; way++, draws >>= 4) {
                float fall = (heights[i] - heights[i + tarn_neighbour_offset(grid, way)]) *
                             (way % 2 ? 0.7071f : 1) * (float)(10 + (draws & 15));
                directions[i] = fall > steepest ? way : directions[i];
                steepest = fmaxf(fall, steepest);
            }
        }
    }
    return tarn_flow_tree_new(grid, heights, directions);
}

/* How many samples drain through each. */
static uint32_t *gather(const TarnFlowTree *tree)
{
    uint32_t *counts = g_new(uint32_t, tarn_grid_count(tree->grid));
    for (size_t i = 0; i < tarn_grid_count(tree->grid); i++)
        counts[i] = 1;
    tarn_flow_tree_accumulate(tree, counts);
    return counts;
}

static void creep(float *heights, int side, float rate)
{
    g_autofree float *before = g_memdup2(heights, square(side) * sizeof *heights);
    for (int y = 1; y < side - 1; y++)
        for (int i = y * side + 1; i < (y + 1) * side - 1; i++)
            heights[i] += rate * (before[i - 1] + before[i + 1] + before[i - side] +
                                  before[i + side] - 4 * before[i]);
}

typedef struct {
    float concavity; /* of its rivers' profiles */
    float hillslope; /* the distance from a ridge at which they begin, in patches */
    float creep;     /* rounds the ridges */
    float floors;    /* above 1, valley floors are wide */
    int rounding;    /* further steps of creep, on 513 samples */
    bool capped;     /* by a hard, level bed */
} Character;

static const Character characters[] = {[PATCH_PLAINS] = {0.4f, 0.05f, 0.24f, 0.8f},
                                       [PATCH_HILLS] = {0.44f, 0.035f, 0.22f, 1.1f, .rounding = 24},
                                       [PATCH_MESAS] = {0.39f, 0.012f, 0.04f, 1, .capped = true},
                                       [PATCH_BADLANDS] = {0.49f, 0.005f, 0.02f, 1.2f},
                                       [PATCH_MOUNTAINS] = {0.41f, 0.022f, 0.025f, 1.3f}};

/* Steps toward the balance of uplift and stream power (Braun and Willett 2013). */
static void wear(float *heights, int side, const Character *character, int steps, GRand *random)
{
    float cell = 1.0f / (float)(side - 1);
    float least_area = character->hillslope * character->hillslope;
    float time = cell / powf(least_area + cell * cell, character->concavity);
    for (int step = 0; step < steps; step++) {
        g_autoptr(TarnFlowTree) tree = route(heights, side, random);
        g_autofree uint32_t *counts = gather(tree);
        for (size_t k = square(side); k-- > 0;) {
            int32_t i = tree->order[k];
            if (tree->receivers[i] == i)
                continue;
            float area = least_area + (float)(counts[i] * (double)cell * cell);
            float power = time * powf(area, character->concavity) /
                          (cell * (tree->directions[i] % 2 ? 1.4142f : 1));
            heights[i] = (heights[i] + time + power * heights[tree->receivers[i]]) / (1 + power);
        }
        creep(heights, side, character->creep);
    }
}

static void roughen(float *heights, int side, double amplitude, GRand *random)
{
    for (size_t i = 0; i < square(side); i++)
        heights[i] += (float)(amplitude * (g_rand_double(random) - 0.5));
}

/* Makes them run from 0 to 1. */
static void stretch(float *samples, size_t count)
{
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fminf(least, samples[i]);
        most = fmaxf(most, samples[i]);
    }
    for (size_t i = 0; i < count; i++)
        samples[i] = most > least ? (samples[i] - least) / (most - least) : 0;
}

/* Takes away the plane that fits them best. */
static void remove_tilt(float *heights, int side)
{
    double middle = (side - 1) / 2.0;
    double along_x = 0;
    double along_y = 0;
    double squares = 0;
    for (int y = 0, i = 0; y < side; y++) {
        for (int x = 0; x < side; x++, i++) {
            along_x += heights[i] * (x - middle);
            along_y += heights[i] * (y - middle);
            squares += (x - middle) * (x - middle);
        }
    }
    for (int y = 0, i = 0; y < side; y++)
        for (int x = 0; x < side; x++, i++)
            heights[i] -= (float)((along_x * (x - middle) + along_y * (y - middle)) / squares);
}

static void remove_mean(float *samples, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += samples[i];
    for (size_t i = 0; i < count; i++)
        samples[i] -= (float)(sum / (double)count);
}

/* Takes the heights. Valleys are damp, and cold air pools in them. */
static Patch *complete(float *heights, int side)
{
    static const double first_share = 1e-4; /* of the patch, which drains where flow begins */
    Patch *patch = g_new(Patch, 1);
    *patch = (Patch){side, {heights}};
    for (int plane = PATCH_FLOW; plane < PATCH_PLANES; plane++)
        patch->planes[plane] = g_new0(float, square(side));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TarnFlowTree) tree = route(heights, side, random);
    g_autofree uint32_t *counts = gather(tree);
    float *flow = patch->planes[PATCH_FLOW];
    for (size_t i = 0; i < square(side); i++)
        flow[i] = (float)MIN(log1p(counts[i] / (double)square(side) / first_share) / 6, 1);
    creep(flow, side, 0.12f);
    remove_tilt(heights, side);
    stretch(heights, square(side));
    remove_mean(heights, square(side));
    for (size_t i = 0; i < square(side); i++) {
        patch->planes[PATCH_TEMPERATURE][i] = -flow[i];
        patch->planes[PATCH_HUMIDITY][i] = 0.1f * (flow[i] - heights[i]);
    }
    return patch;
}

Patch *terrain_patch_grow(PatchSource source, uint32_t seed, int side)
{
    const Character *character = &characters[source];
    g_autoptr(GRand) random = g_rand_new_with_seed(seed * 8 + source);
    int now = 9;
    float *heights = g_new0(float, square(now));
    for (int steps = 160; now < side; steps = MAX(steps / 2, 4)) {
        roughen(heights, now, (now < 33 ? 40.0 : 6.0) / now, random);
        int next = MIN(2 * now - 1, side);
        float *finer = terrain_patch_resized(heights, now, next);
        g_free(heights);
        heights = finer;
        now = next;
        if (now >= 33)
            wear(heights, now, character, steps, random);
    }
    for (int i = 0; i <= character->rounding * pow(side / 513.0, 2); i++)
        creep(heights, side, i ? 0.2f : 0.1f);
    stretch(heights, square(side));
    for (size_t i = 0; i < square(side); i++) {
        double height = pow(heights[i], character->floors);
        if (character->capped)
            height = 0.5 * MIN(height, 0.45) + 0.06 * height + 0.14 * tanh(45 * (height - 0.43));
        heights[i] = (float)height;
    }
    return complete(heights, side);
}

/* Gaps take the mean of the rest. */
static float *middle_square(const TarnRaster *raster, int side)
{
    TarnGrid grid = raster->grid;
    int kept = MIN(grid.width, grid.height);
    g_autofree float *samples = g_new0(float, square(kept));
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < square(kept); i++) {
        size_t row = i / (size_t)kept + (size_t)(grid.height - kept) / 2;
        size_t column = i % (size_t)kept + (size_t)(grid.width - kept) / 2;
        samples[i] = raster->planes[0][row * (size_t)grid.width + column];
        sum += isfinite(samples[i]) ? samples[i] : 0;
        count += isfinite(samples[i]) != 0;
    }
    for (size_t i = 0; i < square(kept); i++)
        samples[i] = isfinite(samples[i]) ? samples[i] : (float)(sum / MAX(count, 1));
    return terrain_patch_resized(samples, kept, side);
}

Patch *terrain_patch_from_rasters(const TarnRaster *const rasters[PATCH_PLANES], int side)
{
    /* From black to white, in a picture with no unit. */
    static const float spans[] = {[PATCH_TEMPERATURE] = 20, [PATCH_HUMIDITY] = 1};
    Patch *patch = complete(middle_square(rasters[PATCH_HEIGHT], side), side);
    for (int plane = PATCH_FLOW; plane < PATCH_PLANES; plane++) {
        if (!rasters[plane])
            continue;
        g_free(patch->planes[plane]);
        float *samples = patch->planes[plane] = middle_square(rasters[plane], side);
        float white = rasters[plane]->full_scale;
        if (plane == PATCH_FLOW)
            stretch(samples, square(side));
        for (size_t i = 0; plane != PATCH_FLOW && white > 0 && i < square(side); i++)
            samples[i] = (samples[i] / white - 0.5f) * spans[plane];
    }
    return patch;
}

void terrain_patch_free(Patch *patch)
{
    for (int plane = 0; plane < PATCH_PLANES; plane++)
        g_free(patch->planes[plane]);
    g_free(patch);
}
