/* Locking a node's result: it is kept among the node's blobs and no longer computed. Of a node that
 * gives paths or areas only those are kept, and what it makes of them stays live. */
#pragma once

#include "core/eval/engine.h"

bool tarn_node_can_lock_result(const TarnNode *node);
bool tarn_node_has_locked_result(const TarnNode *node);

/* The node's blobs with its result on this grid, as it would be without any older lock. */
TarnBlobs *tarn_lock_compute(const TarnGraph *sealed, const char *id, TarnGrid grid,
                             TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options,
                             GError **error);

/* Replaces the node's lock by the one among these blobs. NULL unlocks it. */
void tarn_edit_lock_result(TarnGraph *graph, const char *id, const TarnBlobs *computed);

/* Sets each state's `stale`. */
void tarn_snapshot_check_locks(TarnSnapshot *snapshot);

/* The stored plane or product of an output; no plane if there is none. */
TarnPlane tarn_expand_locked(TarnExpansion *expansion, const TarnPort *port, int channel);
bool tarn_type_locks_shapes(const TarnNodeType *type);
