#include "nodes/settlements/bins.h"

#include <string.h>

TownBins *town_bins_new(TarnBox bounds, double cell_m)
{
    TownBins bins = {{bounds.low[0], bounds.low[1]},
                     cell_m,
                     (int)((bounds.high[0] - bounds.low[0]) / cell_m) + 1,
                     (int)((bounds.high[1] - bounds.low[1]) / cell_m) + 1,
                     .links = g_array_new(FALSE, FALSE, sizeof(int))};
    size_t bytes = (size_t)bins.columns * (size_t)bins.rows * sizeof(int);
    bins.heads = memset(g_malloc(bytes), 0xff, bytes);
    return g_memdup2(&bins, sizeof bins);
}

void town_bins_free(TownBins *bins)
{
    g_free(bins->heads);
    g_array_unref(bins->links);
    g_free(bins);
}

static int bin_of(double offset_m, double cell_m, int count)
{
    double bin = offset_m / cell_m;
    return (int)CLAMP(bin, 0, count - 1);
}

TownWalk town_bins_walk(const TownBins *bins, TarnBox box)
{
    int first = bin_of(box.low[0] - bins->origin.x, bins->cell_m, bins->columns);
    return (TownWalk){bins,
                      first,
                      bin_of(box.high[0] - bins->origin.x, bins->cell_m, bins->columns),
                      bin_of(box.high[1] - bins->origin.y, bins->cell_m, bins->rows),
                      first - 1,
                      bin_of(box.low[1] - bins->origin.y, bins->cell_m, bins->rows),
                      -1};
}

void town_bins_add(TownBins *bins, TarnBox box, int item)
{
    TownWalk span = town_bins_walk(bins, box);
    for (int row = span.row; row <= span.last_row; row++)
        for (int column = span.first_column; column <= span.last_column; column++) {
            int *head = &bins->heads[row * bins->columns + column];
            int link[] = {item, *head};
            *head = (int)bins->links->len / 2;
            g_array_append_vals(bins->links, link, 2);
        }
}
