/* Finding the files that make up a mosaic. A path names several if it is a folder, if it has * or ?
 * in its last two parts, or if its neighbours are asked for: the files whose names differ from its
 * own only in their tile numbers. */
#pragma once

#include "core/base/base.h"

bool tarn_path_names_tiles(const char *path, bool with_neighbours);

bool tarn_path_names_side_file(const char *name); /* or another that is no tile */

/* The folder that holds them all. */
char *tarn_tiles_folder(const char *path, bool with_neighbours);

/* Their paths from that folder, sorted; perhaps none. */
GPtrArray *tarn_tiles_list(const char *path, bool with_neighbours);

/* The two numbers that place a tile. Returns false if its name has none. *labelled says that
 * letters mark them, as in _x0_y1 or _r1_c0; the column then comes first. */
bool tarn_tile_numbers(const char *name, int numbers[2], bool *labelled);
