/* A whole project: the world, the nodes and the packed files.
 *
 * A sealed graph never changes, so it serves as an undo step and may cross threads. To edit one,
 * copy it, which shares the nodes; change the copy through edit.h; and seal that. */
#pragma once

#include "core/graph/node.h"

typedef struct TarnAnalysis TarnAnalysis;

typedef struct {
    TarnWorld world;
    const char *folder;     /* interned and absolute: where relative paths start. Not stored. */
    GPtrArray *nodes;       /* by ordinal */
    GHashTable *index;      /* id to place in nodes, plus one */
    GHashTable *files;      /* the packed files: interned path to GBytes */
    TarnAnalysis *analysis; /* set once sealed */
} TarnGraph;

TarnGraph *tarn_graph_new(void);
TarnGraph *tarn_graph_copy(const TarnGraph *graph);
TarnGraph *tarn_graph_seal(TarnGraph *graph); /* returns it */
TarnGraph *tarn_graph_ref(const TarnGraph *graph);
void tarn_graph_unref(TarnGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnGraph, tarn_graph_unref)

bool tarn_graph_equal(const TarnGraph *a, const TarnGraph *b);

static inline int tarn_graph_count(const TarnGraph *graph)
{
    return (int)graph->nodes->len;
}

static inline const TarnNode *tarn_graph_at(const TarnGraph *graph, int index)
{
    return graph->nodes->pdata[index];
}

int tarn_graph_index(const TarnGraph *graph, const char *id); /* -1 if absent or NULL */
const TarnNode *tarn_graph_find(const TarnGraph *graph, const char *id);

/* Like find, with an error that lists the ids there are. */
const TarnNode *tarn_graph_require(const TarnGraph *graph, const char *id, GError **error);

/* The first output node with this role, or NULL. */
const TarnNode *tarn_graph_raster(const TarnGraph *graph, TarnRasterRole role);

/* name, or name with a number, so that no output has it yet. */
char *tarn_graph_free_raster_name(const TarnGraph *graph, const char *name);

/* Whether link reads its source's main output. */
bool tarn_graph_reads_main(const TarnGraph *graph, const TarnLink *link);

/* Whether id is, or reads through any chain of wires, the node other. */
bool tarn_graph_depends_on(const TarnGraph *graph, const char *id, const char *other);

/* Whether id lies in group, at any depth. */
bool tarn_graph_is_inside(const TarnGraph *graph, const char *id, const char *group);

/* The set of these nodes' interned ids, and of all that they hold. */
GHashTable *tarn_graph_with_members(const TarnGraph *graph, const GPtrArray *ids);

/* A linked file's absolute path. */
char *tarn_graph_resolve_path(const TarnGraph *graph, const char *path);

/* For a graph that is not sealed. */
bool tarn_graph_add(TarnGraph *graph, TarnNode *node, GError **error); /* takes the node */
TarnNode *tarn_graph_change(TarnGraph *graph, const char *id); /* unshares it; NULL if absent */
void tarn_graph_remove_all(TarnGraph *graph, GHashTable *ids); /* leaves wires to them dangling */
