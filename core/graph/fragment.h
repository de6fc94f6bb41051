/* Parts of a graph on their own: for the clipboard, duplicates and the personal library. */
#pragma once

#include "core/graph/edit.h"

/* A sealed graph of these nodes and all that they hold. Its wires to other nodes dangle, and its
 * paths start at the root of the file system. */
TarnGraph *tarn_fragment_copy(const TarnGraph *graph, const GPtrArray *ids);

/* Adds a fragment's nodes under new ids, and returns a table from the old ids to them. A dangling
 * wire is kept if the graph has its source in the same scope; an analyser's goes to Height. */
GHashTable *tarn_edit_paste(TarnGraph *graph, const TarnGraph *fragment, const char *scope);
