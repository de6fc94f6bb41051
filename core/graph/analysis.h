/* What follows from a graph's wiring: the order of evaluation, the ports' types and the faults. */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    TarnDataType flow;   /* what its ANY ports carry */
    TarnMeaning meaning; /* of its main output */
    bool in_cycle;
    char *problem;   /* why it cannot be evaluated, or NULL */
    bool unfinished; /* the problem is only an input that is still to be wired */
} TarnNodeFacts;

struct TarnAnalysis {
    int count;
    int *order; /* node indices; each follows those that it reads, except within a cycle */
    TarnNodeFacts *facts;
};

TarnAnalysis *tarn_analysis_new(const TarnGraph *graph);
void tarn_analysis_free(TarnAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnAnalysis, tarn_analysis_free)

const TarnNodeFacts *tarn_graph_facts(const TarnGraph *sealed, const char *id);

/* These analyse a graph that is not sealed afresh. A node of unknown type gives fields. */
TarnDataType tarn_graph_output_type(const TarnGraph *graph, const char *id, const char *port);
TarnMeaning tarn_graph_output_meaning(const TarnGraph *graph, const char *id, const char *port);

/* What an input takes, with an output node's role taken into account. */
TarnDataType tarn_node_input_type(const TarnNode *node, const char *port);

/* The index of a known node's output; else -1, with an error that lists its outputs. */
int tarn_node_require_output(const TarnNode *node, const char *port, GError **error);

/* Whether a wire that carries wire_type may run along link into node. */
bool tarn_link_check(const TarnGraph *graph, const TarnNode *node, const TarnLink *link,
                     TarnDataType wire_type, GError **error);
