#include "nodes/water/hollows.h"

GArray *tarn_hollows_find(TarnGrid grid, const float *heights, const float *brims, int32_t *labels)
{
    GArray *hollows = g_array_new(FALSE, FALSE, sizeof(TarnHollow));
    int32_t count = (int32_t)tarn_grid_count(grid);
    g_autofree int32_t *waiting = g_new(int32_t, count);
    for (int32_t i = 0; i < count; i++)
        labels[i] = -1;
    for (int32_t first = 0; first < count; first++) {
        if (labels[first] >= 0 || !(brims[first] > heights[first]))
            continue;
        TarnHollow hollow = {brims[first], heights[first]};
        labels[first] = (int32_t)hollows->len;
        waiting[0] = first;
        /* A hollow never touches the edge, so all its samples have 8 neighbours. */
        for (int32_t left = 1; left > 0;) {
            int32_t here = waiting[--left];
            hollow.floor_m = MIN(hollow.floor_m, heights[here]);
            for (int d = 0; d < 9; d++) {
                int32_t i = here + (d / 3 - 1) * grid.width + d % 3 - 1;
                if (labels[i] < 0 && brims[i] > heights[i]) {
                    labels[i] = labels[first];
                    waiting[left++] = i;
                }
            }
        }
        g_array_append_val(hollows, hollow);
    }
    return hollows;
}
