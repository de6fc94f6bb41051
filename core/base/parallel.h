#pragma once

#include "core/base/base.h"

/* Calls work for each index below count, on all processors, and returns when all are done. Between
 * its own calls, the calling thread asks goes_on, if there is one, and stops them all on false. */
bool tarn_parallel_for(size_t count, void (*work)(size_t index, void *data), void *data,
                       bool (*goes_on)(void *), void *goes_on_data);
