/* What nodes load from outside the project, such as a decoded file, and the shelf that keeps it. */
#pragma once

#include "core/graph/graph.h"

/* Immutable. */
struct TarnResource {
    TarnKey digest; /* of the contents */
    void *data;
    size_t bytes;
    GDestroyNotify free_data;
};

TarnResource *tarn_resource_new(TarnKey digest, void *data, size_t bytes, GDestroyNotify free_data);
TarnResource *tarn_resource_ref(TarnResource *resource);
void tarn_resource_unref(TarnResource *resource);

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
