/* Private to builds: which files are whole already, and giving them their final names.
 *
 * A task's files wait in scratch until all are whole, so a build that fails leaves the earlier one
 * as it was. A file that comes out the same as its namesake is dropped, and the old one stays.
 *
 * A receipt is {"owner": stem, "files": [{"name", "part", "stamp", "count"}, ...]}, and holds while
 * each file, waiting or final, has its stamp. The ledger keeps those of the last finished build. */
#pragma once

#include "core/build/contents.h"
#include "core/build/scratch.h"

GVariant *read_json_file(const char *path); /* NULL if it is absent or damaged */

/* The files of one task. */
typedef struct Delivery Delivery;

Delivery *delivery_new(const Scratch *scratch);
void delivery_free(Delivery *delivery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Delivery, delivery_free)

/* Takes the name. part, which is static, tells the manifest what kind of file it is; "" is the main
 * kind. The result is borrowed. */
const TarnNewFile *delivery_add(Delivery *delivery, char *name, const char *part, GError **error);
bool delivery_add_text(Delivery *delivery, char *name, const char *part, const char *text,
                       GError **error);
void delivery_count(Delivery *delivery, const TarnNewFile *file, size_t count); /* of triangles */

/* Returns the receipt, which it also leaves in scratch. */
GVariant *delivery_seal(Delivery *delivery, TarnKey key, const char *owner, GError **error);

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
