/* Private to builds: which blocks, ranges and files there are so far, and so what is left to do. */
#pragma once

#include "core/build/ledger.h"
#include "core/build/task.h"

typedef struct Stock Stock;

/* Looks at the ledger and at scratch, and gives each task that is done its receipt. With
 * recalls_range, a profile that is to keep a range and has none takes the ledger's. */
Stock *stock_take(Contents *contents, const Scratch *scratch, bool recalls_range);
void stock_free(Stock *stock);

const Ledger *stock_ledger(const Stock *stock);

/* Whether a block of a map's cut has still to be evaluated. It may find it in scratch. */
bool stock_lacks_block(Stock *stock, const Map *map, guint block);
void stock_add_block(Stock *stock, Map *map, guint block, const float extremes_m[2]);

bool stock_is_ready(const Stock *stock, const Task *task); /* to be made, and not yet begun */
void stock_add_receipt(Stock *stock, Task *task, GVariant *receipt); /* takes it */

/* Whether scratch holds every block that is still needed, whoever made it. */
bool stock_looks_complete(const Stock *stock);

void stock_sweep(const Stock *stock, TarnKey also_kept); /* removes what other builds left */
