/* Private to recipe making: one node, expanded for one grid. */
#pragma once

#include "core/eval/recipe.h"

enum { MAX_NODE_OUTPUTS = 16 };

/* A stage, or a stand-in for an upstream node's plane, which is not expanded yet. */
typedef struct {
    TarnStage stage;
    const struct Expansion *source; /* of a stand-in */
    int source_output, source_channel;
    TarnPlane final; /* its first output in the finished recipe */
} Draft;

typedef struct {
    const TarnSnapshot *snapshot;
    GArray *drafts;
    GPtrArray **expansions; /* for each node, one for each grid that is asked of it */
} Drafting;

typedef struct Expansion {
    TarnExpansion public;
    Drafting *drafting;
    int node;
    int channel;
    guint first_draft, end_draft;
    TarnPlane outputs[MAX_NODE_OUTPUTS][4];
    TarnPlane coverage;
} Expansion;

/* Finds or adds the expansion of a node for a grid. */
Expansion *drafting_demand(Drafting *drafting, int node, TarnGrid grid);

/* Makes its drafts, and so demands what it reads of the nodes upstream. */
void expansion_expand(Expansion *expansion);
