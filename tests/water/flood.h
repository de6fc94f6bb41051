/* Priority-Flood (Barnes et al. 2014), which shares nothing with the code that it checks. */
#pragma once

#include "tests/support.h"

static const int flood_steps[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                      {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

static inline int flood_compare(gconstpointer a, gconstpointer b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

static inline bool flood_is_edge(TarnGrid grid, int i)
{
    return i % grid.width % (grid.width - 1) == 0 || i / grid.width % (grid.height - 1) == 0;
}

/* The heights, filled from the edge and from all that lies below sea_m. Each sample stands at least
 * tilt above the one that reached it. order may be NULL; it gets the samples, lowest first. */
static inline double *flood(TarnGrid grid, const float *heights, double sea_m, double tilt,
                            int *order)
{
    int count = (int)tarn_grid_count(grid);
    double *levels = g_new(double, count);
    g_autoptr(GTree) front = g_tree_new(flood_compare);
    for (int i = 0; i < count; i++) {
        levels[i] = flood_is_edge(grid, i) || heights[i] < sea_m ? heights[i] : NAN;
        if (!isnan(levels[i]))
            g_tree_insert(front, &levels[i], NULL);
    }
    for (int taken = 0; taken < count; taken++) {
        double *lowest = g_tree_node_key(g_tree_node_first(front));
        g_tree_remove(front, lowest);
        int i = (int)(lowest - levels);
        if (order)
            order[taken] = i;
        for (int d = 0; d < 8; d++) {
            int x = i % grid.width + flood_steps[d][0];
            int y = i / grid.width + flood_steps[d][1];
            int next = y * grid.width + x;
            if (x < 0 || y < 0 || x >= grid.width || y >= grid.height || !isnan(levels[next]))
                continue;
            levels[next] = MAX(heights[next], *lowest + tilt);
            g_tree_insert(front, &levels[next], NULL);
        }
    }
    return levels;
}
