/* Numbers filed under boxes. Unlike TarnBoxIndex, it grows while it is searched. */
#pragma once

#include "nodes/settlements/plane.h"

typedef struct {
    Xy origin;
    double cell_m;
    int columns, rows;
    int *heads;
    GArray *links; /* pairs of int: an item, and the next link */
} TownBins;

TownBins *town_bins_new(TarnBox bounds, double cell_m); /* what lies outside is filed at the edge */
void town_bins_free(TownBins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TownBins, town_bins_free)
void town_bins_add(TownBins *bins, TarnBox box, int item);

/* Visits at least the items that touch a box; one that was filed under several cells, for each. */
typedef struct {
    const TownBins *bins;
    int first_column, last_column, last_row, column, row, link;
    int item;
} TownWalk;

TownWalk town_bins_walk(const TownBins *bins, TarnBox box);

static inline bool town_walk_on(TownWalk *walk)
{
    while (walk->link < 0) {
        if (++walk->column > walk->last_column) {
            walk->column = walk->first_column;
            walk->row++;
        }
        if (walk->row > walk->last_row)
            return false;
        walk->link = walk->bins->heads[walk->row * walk->bins->columns + walk->column];
    }
    const int *link = &g_array_index(walk->bins->links, int, 2 * walk->link);
    walk->item = link[0];
    walk->link = link[1];
    return true;
}

#define TOWN_EACH(walk, bins, box)                                                                 \
    for (TownWalk walk = town_bins_walk(bins, box); town_walk_on(&walk);)
