/* A sealed graph with its repeats unrolled and its files loaded: all that planning needs, and
 * immutable. */
#pragma once

#include "core/eval/shelf.h"

typedef struct {
    TarnResource *resource;
    char *problem;  /* its own fault, or NULL */
    int blocker;    /* the index of the node whose fault stops it, which may be itself; or -1 */
    bool set_aside; /* it failed while running, and now counts as bypassed */
    bool stale;     /* its result is locked, and what that was made from has changed */
    bool unblended; /* a layer gives its own result, as a lock stores it */
} TarnNodeState;

typedef struct {
    TarnGraph *graph;
    TarnNodeState *states; /* by node index */
} TarnSnapshot;

/* Reads files, so it may take a while. */
TarnSnapshot *tarn_snapshot_new(const TarnGraph *sealed, TarnShelf *shelf);
void tarn_snapshot_free(TarnSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnSnapshot, tarn_snapshot_free)

/* Goes on as if a node that failed, in loading or with this fault while running, were bypassed. */
void tarn_snapshot_set_aside(TarnSnapshot *snapshot, int index, const char *fault);

/* Fails with the fault that stops this node, and the id of the node that has it. */
bool tarn_snapshot_check(const TarnSnapshot *snapshot, const char *id, GError **error);

/* All of a node's own faults, as strings, where its state has only the first. */
GPtrArray *tarn_snapshot_problems(const TarnSnapshot *snapshot, int index);

typedef void (*TarnListener)(const TarnNode *node, const TarnNote *note, void *data);

/* Tells the notes that a node has before it runs. */
void tarn_snapshot_tell(const TarnSnapshot *snapshot, int index, TarnListener listener, void *data);
