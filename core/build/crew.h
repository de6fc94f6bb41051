/* Private to builds: the threads that store blocks and make files while the device goes on. All
 * calls come from the build's own thread, which alone touches the stock. */
#pragma once

#include "core/build/stock.h"

typedef struct Crew Crew;

Crew *crew_new(const Contents *contents, const Scratch *scratch, const Allowance *allowance);
void crew_free(Crew *crew); /* stops the files under way; blocks are still stored */

/* Room for the planes of a block, or NULL until one has been stored. It stays the same, and the
 * crew's, until it is handed to crew_store. */
float *crew_buffer(Crew *crew, size_t samples);

/* Stores the buffer, which holds the maps' planes one after another, each of this many samples. */
void crew_store(Crew *crew, GPtrArray *maps, guint block, size_t samples);
void crew_make(Crew *crew, Task *task, TarnResource *shapes /* or NULL */);

/* Enters finished work in the stock, and may wait a moment for some. */
bool crew_collect(Crew *crew, Stock *stock, bool wait, GError **error);
bool crew_is_idle(const Crew *crew);
double crew_samples_made(const Crew *crew);
