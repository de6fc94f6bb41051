/* Private to builds: maps as blocks in scratch, from which any rectangle can be read. */
#pragma once

#include "core/build/contents.h"
#include "core/build/scratch.h"

/* How a build spends the processor's memory, which follows the device's budget. */
typedef struct {
    int side;    /* of a block */
    int buffers; /* blocks on their way to scratch */
    int threads; /* that make files */
    uint64_t bytes;
} Allowance;

/* Blocks are made small enough for each shard to get an even share. */
Allowance blocks_allow(const Contents *contents, uint64_t budget_bytes, int shards);
void blocks_cut(Contents *contents, int side);

static inline const Block *cut_block(const Cut *cut, guint index)
{
    return &g_array_index(cut->blocks, Block, index);
}

/* planes hold the map's ports over tarn_sheet_to_grid of the block's held rectangle. Of heights,
 * extremes_m is set and stored too. */
bool block_store(const Scratch *scratch, const Contents *contents, const Map *map,
                 const Block *block, float *const *planes, float extremes_m[2], GError **error);

bool block_exists(const Scratch *scratch, const Map *map, const Block *block);
bool block_is_whole(const Scratch *scratch, const Map *map, const Block *block); /* reads it all */
bool block_extremes(const Scratch *scratch, const Map *map, const Block *block,
                    float extremes_m[2]);
void block_remove(const Scratch *scratch, const Map *map,
                  const Block *block); /* but its extremes */

/* The samples of a sheet, and the margin round it that its blocks hold. */
TarnRect sheet_bounds(const TarnSheet *sheet);

/* Reads from the blocks of one tile, or of any if that is -1. Returns the samples row by row. */
void *blocks_read(const Scratch *scratch, const Map *map, int tile, TarnRect rect, GError **error);
