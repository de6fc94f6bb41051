/* The contour is taken as the points where it crosses the grid's rows and columns. The distance to
 * each of those two sets separates into one pass along the lines and one across them, so it is
 * exact and takes linear time (Felzenszwalb and Huttenlocher 2012). */
#include "nodes/filters/contour_distance.h"

typedef struct {
    int count;
    size_t stride;
    double step_m;
} Axis;

/* Writes the distance along one line to its nearest crossing. */
static void measure_along(const float *values, float level, Axis axis, float *distance_m)
{
    for (int i = 0; i < axis.count; i++)
        distance_m[(size_t)i * axis.stride] = INFINITY;
    for (int way = 1; way >= -1; way -= 2) {
        double since = INFINITY;
        for (int i = way > 0 ? 1 : axis.count - 2; i >= 0 && i < axis.count; i += way) {
            double here = (double)values[(size_t)i * axis.stride] - level;
            double before = (double)values[(size_t)(i - way) * axis.stride] - level;
            since = (here > 0) != (before > 0) ? here / (here - before) : since + 1;
            float *nearest = &distance_m[(size_t)i * axis.stride];
            *nearest = fminf(*nearest, (float)(since * axis.step_m));
        }
    }
}

typedef struct {
    double at_m, lift, from_m; /* (x - at_m)² + lift is the lowest from from_m on */
} Parabola;

/* Lowers nearest_m to the lower envelope of the parabolas that stand on along_m. */
static void measure_across(const float *along_m, Axis axis, Parabola *envelope, float *nearest_m)
{
    int count = 0;
    for (int i = 0; i < axis.count; i++) {
        double aside_m = along_m[(size_t)i * axis.stride];
        if (!isfinite(aside_m))
            continue;
        Parabola next = {i * axis.step_m, aside_m * aside_m, -INFINITY};
        for (; count > 0; count--) {
            const Parabola *top = &envelope[count - 1];
            next.from_m =
                ((next.lift - top->lift) / (next.at_m - top->at_m) + next.at_m + top->at_m) / 2;
            if (next.from_m > top->from_m)
                break;
        }
        envelope[count++] = next;
    }
    for (int i = 0, k = 0; i < axis.count && count > 0; i++) {
        double x_m = i * axis.step_m;
        while (k + 1 < count && envelope[k + 1].from_m < x_m)
            k++;
        double away_m = x_m - envelope[k].at_m;
        float *nearest = &nearest_m[(size_t)i * axis.stride];
        *nearest = fminf(*nearest, (float)sqrt(away_m * away_m + envelope[k].lift));
    }
}

static void find_distances(TarnRun *run)
{
    g_autofree float *values = tarn_run_read(run, run->inputs[0], run->rect);
    if (!values)
        return;
    float level = *(const float *)run->args;
    TarnGrid grid = run->grid;
    size_t count = tarn_grid_count(grid);
    Axis axes[] = {{grid.width, 1, tarn_world_step_m(run->world, grid, 0)},
                   {grid.height, (size_t)grid.width, tarn_world_step_m(run->world, grid, 1)}};
    g_autofree float *along_m = g_new(float, count);
    g_autofree float *nearest_m = g_new(float, count);
    g_autofree Parabola *envelope = g_new(Parabola, (size_t)tarn_grid_longer(grid));
    float diagonal_m = (float)hypot(run->world->size_m[0], run->world->size_m[1]);
    for (size_t i = 0; i < count; i++)
        nearest_m[i] = diagonal_m;

    for (int a = 0; a < 2 && tarn_run_goes_on(run); a++) {
        Axis along = axes[a];
        Axis across = axes[1 - a];
        for (size_t i = 0; i < (size_t)across.count; i++)
            measure_along(values + i * across.stride, level, along, along_m + i * across.stride);
        for (size_t i = 0; i < (size_t)along.count; i++)
            measure_across(along_m + i * along.stride, across, envelope,
                           nearest_m + i * along.stride);
    }
    for (size_t i = 0; i < count; i++)
        nearest_m[i] *= values[i] > level ? 1.0f : -1.0f;
    tarn_run_write(run, run->outputs[0], run->rect, nearest_m, (size_t)grid.width);
}

TarnPlane tarn_expand_contour_distance(TarnExpansion *expansion, const char *port, double level)
{
    TarnGrid own = tarn_own_grid(expansion);
    float args = (float)level;
    TarnPlane distance = tarn_expand_stage(
        expansion, &(TarnStageSpec){"contour distance", find_distances, own,
                                    .inputs = {{tarn_expand_input(expansion, port, own),
                                                tarn_footprint_global()}},
                                    .args = TARN_ARGS(args), .cost = 10, .generic = true});
    return tarn_expand_resample(expansion, distance, expansion->grid, TARN_RESAMPLE_LINEAR);
}
