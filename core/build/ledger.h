/* Private to builds: which files are whole already, and giving them their final names. The ledger
 * keeps the receipts (delivery.h) of the last finished build. */
#pragma once

#include "core/build/contents.h"
#include "core/build/scratch.h"

GVariant *read_json_file(const char *path); /* NULL if it is absent or damaged */

typedef struct {
    const Scratch *scratch;
    GVariant *stored;     /* or NULL */
    GHashTable *receipts; /* by the text of their keys */
} Ledger;

Ledger *ledger_read(const Scratch *scratch); /* an empty one, if there is none or it is damaged */
void ledger_free(Ledger *ledger);

GVariant *ledger_find_receipt(const Ledger *ledger, TarnKey key); /* a new reference, or NULL */
bool ledger_measured(const Ledger *ledger, const Map *map, double extremes_m[2]);
bool ledger_kept_range(const Ledger *ledger, const Contents *contents, double range_m[2]);

/* Renames all tasks' files into place, and last those of the papers, which describe them. Then
 * removes the tiles that an earlier build had and this one has not, and writes the ledger anew. */
bool ledger_publish(const Ledger *ledger, const Contents *contents, const Task *papers,
                    GError **error);
