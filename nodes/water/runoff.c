#include "nodes/water/runoff.h"

#include <math.h>

/* The steepest way down over the 8 triangles around an inner sample lies between two neighbours
 * (Tarboton 1997). Drawing one of them by its nearness keeps that way on average, so a river
 * follows none of the grid's directions (Fairfield and Leymarie 1991). */
static int32_t draw_descent(const TarnGround *ground, int32_t i, double draw)
{
    const float *here = ground->samples + i;
    int32_t chosen = TARN_PIT;
    double steepest = 0;
    for (int facet = 0; facet < 8; facet++) {
        int straight = (facet + 1) / 2 * 2 % 8;
        int slanted = facet / 2 * 2 + 1;
        double next = here[tarn_neighbour_offset(ground->grid, straight)];
        double corner = here[tarn_neighbour_offset(ground->grid, slanted)];
        if (next >= *here && corner >= *here)
            continue;
        double ahead_m = ground->step_m[straight / 2 % 2];
        double aside_m = ground->step_m[1 - straight / 2 % 2];
        double along = (*here - next) / ahead_m;
        double across = MAX(next - corner, 0) / aside_m;
        double share = along > 0 ? across * ahead_m / (along * aside_m) : 1;
        double squared = share < 1 ? along * along + across * across
                                   : (*here - corner) * (*here - corner) /
                                         (ahead_m * ahead_m + aside_m * aside_m);
        if (squared > steepest) {
            steepest = squared;
            chosen = draw < share ? slanted : straight;
        }
    }
    return chosen;
}

static int32_t *descend(const TarnRunoff *self)
{
    TarnGrid grid = self->ground->grid;
    g_autoptr(GRand) random = g_rand_new_with_seed(self->settings.seed);
    int32_t *directions = g_new0(int32_t, tarn_grid_count(grid));
    for (int32_t y = 0, i = 0; y < grid.height; y++)
        for (int32_t x = 0; x < grid.width; x++, i++) {
            double draw =
                g_rand_int(random) / 0x1p32; /* for every sample, so that an edit is local */
            bool outlet = x == 0 || y == 0 || x == grid.width - 1 || y == grid.height - 1 ||
                          self->ground->samples[i] < self->sea_level_m;
            directions[i] = outlet ? TARN_OUTLET : draw_descent(self->ground, i, draw);
        }
    return directions;
}

/* Returns whether any pit lies deep enough to end a river, and makes those that do outlets. */
static bool find_lakes(TarnRunoff *self, const TarnFlowTree *overflowing, int32_t *directions)
{
    size_t count = tarn_grid_count(overflowing->grid);
    const float *heights = self->ground->samples;
    g_autofree float *brims = g_memdup2(heights, count * sizeof *heights);
    tarn_flow_tree_fill(overflowing, brims);
    self->lakes = g_new(int32_t, count);
    self->hollows = tarn_hollows_find(overflowing->grid, heights, brims, self->lakes);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        if (self->lakes[i] < 0)
            continue;
        TarnHollow hollow = g_array_index(self->hollows, TarnHollow, self->lakes[i]);
        if (hollow.brim_m - hollow.floor_m < self->settings.lake_depth_m)
            self->lakes[i] = -1;
        if (directions[i] == TARN_PIT && brims[i] - heights[i] >= self->settings.lake_depth_m) {
            directions[i] = TARN_OUTLET;
            any = true;
        }
    }
    return any;
}

TarnRunoff *tarn_runoff_new(TarnGround *ground, const float *rain, double sea_level_m,
                            TarnRunoffSettings settings)
{
    TarnRunoff *self = g_new(TarnRunoff, 1);
    *self = (TarnRunoff){settings, sea_level_m, ground};
    size_t count = tarn_grid_count(ground->grid);
    g_autofree int32_t *directions = descend(self);
    g_autoptr(TarnFlowTree) tree = tarn_flow_tree_new(
        ground->grid, ground->samples, g_memdup2(directions, count * sizeof *directions));
    if (find_lakes(self, tree, directions) && !settings.through_lakes) {
        tarn_flow_tree_free(tree);
        tree = tarn_flow_tree_new(ground->grid, ground->samples, g_steal_pointer(&directions));
    }
    g_autofree double *areas_m2 = g_new0(double, count);
    self->areas_m2 = g_new(float, count);
    for (size_t k = 0; k < count; k++) {
        int32_t i = tree->order[k];
        bool land = self->lakes[i] < 0 && tree->receivers[i] != i;
        areas_m2[i] += land ? CLAMP(rain[i], 0, 4) * ground->step_m[0] * ground->step_m[1] : 0;
        self->areas_m2[i] = (float)areas_m2[i];
        areas_m2[tree->receivers[i]] += areas_m2[i];
    }
    self->receivers = g_steal_pointer(&tree->receivers);
    return self;
}

void tarn_runoff_free(TarnRunoff *runoff)
{
    tarn_ground_free(runoff->ground);
    g_free(runoff->receivers);
    g_free(runoff->areas_m2);
    g_free(runoff->lakes);
    g_array_unref(runoff->hollows);
    g_free(runoff);
}

int32_t tarn_runoff_sample_at(const TarnRunoff *runoff, double x_m, double y_m)
{
    const TarnGround *ground = runoff->ground;
    int column = (int)CLAMP(x_m / ground->step_m[0] + 0.5, 0, ground->grid.width - 1);
    int row = ground->grid.height - 1 -
              (int)CLAMP(y_m / ground->step_m[1] + 0.5, 0, ground->grid.height - 1);
    return row * ground->grid.width + column;
}

double tarn_runoff_lake_level_m(const TarnRunoff *runoff, double x_m, double y_m)
{
    const double *step_m = runoff->ground->step_m;
    for (int corner = 0; corner < 4; corner++) {
        int32_t lake =
            runoff->lakes[tarn_runoff_sample_at(runoff, x_m + ((corner & 1) - 0.5) * step_m[0],
                                                y_m + ((corner >> 1) - 0.5) * step_m[1])];
        if (lake >= 0)
            return g_array_index(runoff->hollows, TarnHollow, lake).brim_m;
    }
    return -INFINITY;
}
