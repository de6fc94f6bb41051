/* Groups that repeat, written out round by round. */
#pragma once

#include "core/graph/graph.h"

/* A sealed graph in which no group repeats. A group's own nodes are its last round, and keep their
 * indices; the earlier rounds follow all other nodes. Each round's n-th input reads the n-th output
 * of the round before. A group that would make too many nodes gets a fault on its outputs. */
TarnGraph *tarn_graph_unroll(const TarnGraph *sealed);

/* Whether a node is the output of such a group, in an unrolled graph. */
bool tarn_unroll_refused(const TarnGraph *unrolled, const TarnNode *node);

enum { TARN_MOST_UNROLLED_NODES = 20000 };
