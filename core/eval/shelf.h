/* What nodes load from outside the project, such as a decoded file, and the shelf that keeps it. */
#pragma once

#include "core/base/resource.h"
#include "core/graph/graph.h"

typedef struct TarnShelf TarnShelf;

TarnShelf *tarn_shelf_new(void);
void tarn_shelf_free(TarnShelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnShelf, tarn_shelf_free)

struct TarnLoading {
    const TarnNode *node;
    const TarnGraph *graph;
    TarnShelf *shelf;
};

typedef TarnResource *(*TarnDecode)(const char *path, TarnLoading *loading, GError **error);

/* Decodes the file that a parameter names, linked or packed, unless the shelf has it from before
 * and the file is unchanged. options stands for all else that decode depends on. */
TarnResource *tarn_loading_file(TarnLoading *loading, const char *param, TarnKey options,
                                TarnDecode decode, GError **error);

/* Likewise for a path that stands elsewhere, such as in a table's cell. */
TarnResource *tarn_loading_path(TarnLoading *loading, const char *path, TarnKey options,
                                TarnDecode decode, GError **error);

/* For what a node works out from its parameters alone. Recalling gives a reference, or NULL. */
TarnResource *tarn_loading_recall(TarnLoading *loading, TarnKey key);
void tarn_loading_keep(TarnLoading *loading, TarnKey key, TarnResource *resource);
