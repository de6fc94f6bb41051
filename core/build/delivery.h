/* Private to builds: the files of one task. They wait in scratch until all tasks' are whole, so a
 * build that fails leaves the earlier one as it was. A file that comes out the same as its namesake
 * is dropped, and the old one stays.
 *
 * A receipt is {"owner": stem, "files": [{"name", "part", "stamp", "count"}, ...]}, and holds while
 * each file, waiting or final, has its stamp. */
#pragma once

#include "core/build/scratch.h"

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

char *waiting_path(const Scratch *scratch, TarnKey key, size_t index); /* of a receipt's file */
