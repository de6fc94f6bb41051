/* The nodes that organise a graph and compute nothing: groups, their ports, dots, frames, notes.
 *
 * Wires are stored flat. A group's port is a node inside it that passes its input on, so
 * evaluation and the layer view need know nothing of groups. */
#pragma once

#include "core/graph/edit.h"

typedef enum {
    TARN_STRUCTURE_NONE,
    TARN_STRUCTURE_GROUP,
    TARN_STRUCTURE_GROUP_INPUT,
    TARN_STRUCTURE_GROUP_OUTPUT,
    TARN_STRUCTURE_DOT,
    TARN_STRUCTURE_FRAME,
    TARN_STRUCTURE_NOTE,
} TarnStructure;

void tarn_structure_register(void);
const char *tarn_structure_key(TarnStructure structure);
TarnStructure tarn_type_structure(const TarnNodeType *type); /* takes NULL */

static inline TarnStructure tarn_node_structure(const TarnNode *node)
{
    return tarn_type_structure(node->type);
}

/* Whether it is a group's port or a dot. */
bool tarn_node_only_passes_on(const TarnNode *node);

/* Follows a wire back through ports and dots, as far as they are wired. */
TarnLink tarn_graph_true_source(const TarnGraph *graph, TarnLink link);

/* The wire to a node's input, or NULL if there is none or it starts at an unwired port or dot. */
const TarnLink *tarn_graph_live_link(const TarnGraph *graph, const TarnNode *node,
                                     const char *port);

/* The group in which a node's inputs, or its outputs, are wired. NULL is the top level. */
const char *tarn_graph_scope(const TarnGraph *graph, const TarnNode *node, bool outputs);

/* What stands for a node in a scope: itself, or a group that holds it. NULL if it lies outside. */
const TarnNode *tarn_graph_stand_in(const TarnGraph *graph, const char *id, const char *scope);

/* A group's ports of one kind, as nodes, in order. */
GPtrArray *tarn_group_ports(const TarnGraph *graph, const char *group, TarnStructure kind);

/* Moves sibling nodes into a new group, whose id it returns. */
const char *tarn_edit_group(TarnGraph *graph, const GPtrArray *ids, GError **error);
void tarn_edit_ungroup(TarnGraph *graph, const char *group);

/* Leads every wire that crosses a group's edge through a port, and adds ports as needed. */
void tarn_edit_route_through_ports(TarnGraph *graph);

/* Lists of parameter keys in a node's editor state, such as "promoted" and "pinned". */
bool tarn_node_marks(const TarnNode *node, const char *list, const char *key);
void tarn_edit_mark(TarnGraph *graph, const char *id, const char *list, const char *key,
                    bool marked);

bool tarn_node_is_locked(const TarnNode *node);

/* Fails if a node that was locked has been removed, or has other parameters. */
bool tarn_edit_check_locks(const TarnGraph *before, const TarnGraph *after, GError **error);
