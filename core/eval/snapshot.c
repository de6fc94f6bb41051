#include "core/eval/snapshot.h"

#include "core/document/merge.h"
#include "core/eval/lock.h"
#include "core/graph/analysis.h"
#include "core/graph/unroll.h"

static int find_blocker(const TarnSnapshot *snapshot, int index, bool bypassed)
{
    const TarnGraph *graph = snapshot->graph;
    const TarnNode *node = tarn_graph_at(graph, index);
    if (graph->analysis->facts[index].problem && !snapshot->states[index].set_aside)
        return index;
    for (guint i = 0; i < node->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(node, i);
        int blocker = snapshot->states[tarn_graph_index(graph, link->from)].blocker;
        if (blocker >= 0 && (!bypassed || g_str_equal(link->port, "in")))
            return blocker;
    }
    return snapshot->states[index].problem && !snapshot->states[index].set_aside ? index : -1;
}

TarnSnapshot *tarn_snapshot_new(const TarnGraph *sealed, TarnShelf *shelf)
{
    TarnSnapshot *snapshot = g_new(TarnSnapshot, 1);
    sealed = snapshot->graph = tarn_graph_unroll(sealed);
    snapshot->states = g_new0(TarnNodeState, (size_t)tarn_graph_count(sealed) + 1);
    for (int i = 0; i < tarn_graph_count(sealed); i++) {
        int index = sealed->analysis->order[i];
        const TarnNode *node = tarn_graph_at(sealed, index);
        TarnNodeState *state = &snapshot->states[index];
        bool bypassed = tarn_node_is_bypassed(node);
        state->problem = g_strdup(sealed->analysis->facts[index].problem);
        if (!state->problem && tarn_unroll_refused(sealed, node))
            state->problem =
                g_strdup_printf(_("Its group would make over %d nodes. Lower its “repeats”."),
                                TARN_MOST_UNROLLED_NODES);
        if (!state->problem && !bypassed && node->type->load) {
            g_autoptr(GError) error = NULL;
            state->resource = node->type->load(&(TarnLoading){node, sealed, shelf}, &error);
            state->problem = error ? g_strdup(error->message) : NULL;
        }
        state->blocker = find_blocker(snapshot, index, bypassed);
    }
    tarn_snapshot_check_locks(snapshot);
    return snapshot;
}

void tarn_snapshot_set_aside(TarnSnapshot *snapshot, int index, const char *fault)
{
    TarnNodeState *state = &snapshot->states[index];
    state->set_aside = true;
    state->problem = state->problem ? state->problem : g_strdup(fault);
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        int next = snapshot->graph->analysis->order[i];
        snapshot->states[next].blocker = find_blocker(
            snapshot, next, tarn_node_is_bypassed(tarn_graph_at(snapshot->graph, next)));
    }
}

void tarn_snapshot_tell(const TarnSnapshot *snapshot, int index, TarnListener listener, void *data)
{
    const TarnNode *node = tarn_graph_at(snapshot->graph, index);
    const TarnNodeState *state = &snapshot->states[index];
    for (guint i = 0; state->resource && i < state->resource->notes->len; i++)
        listener(node, &g_array_index(state->resource->notes, TarnNote, i), data);
    if (state->stale)
        listener(node,
                 &(TarnNote){_("Its inputs or settings have changed since its result was locked."),
                             true},
                 data);
    if (tarn_node_conflict_count(node))
        listener(node, &(TarnNote){_("A merge left it with a conflict."), true}, data);
}

void tarn_snapshot_free(TarnSnapshot *snapshot)
{
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        g_clear_pointer(&snapshot->states[i].resource, tarn_resource_unref);
        g_free(snapshot->states[i].problem);
    }
    g_free(snapshot->states);
    tarn_graph_unref(snapshot->graph);
    g_free(snapshot);
}

bool tarn_snapshot_check(const TarnSnapshot *snapshot, const char *id, GError **error)
{
    if (!tarn_graph_require(snapshot->graph, id, error))
        return false;
    int blocker = snapshot->states[tarn_graph_index(snapshot->graph, id)].blocker;
    return blocker < 0 ||
           tarn_fail(error, _("Node %s: %s"), tarn_graph_at(snapshot->graph, blocker)->id,
                     snapshot->states[blocker].problem);
}

GPtrArray *tarn_snapshot_problems(const TarnSnapshot *snapshot, int index)
{
    const TarnGraph *graph = snapshot->graph;
    const TarnNode *node = tarn_graph_at(graph, index);
    GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
    tarn_node_list_problems(node, problems);
    for (guint i = 0; i < node->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(node, i);
        g_autoptr(GError) error = NULL;
        if (!tarn_link_check(graph, node, link,
                             tarn_graph_output_type(graph, link->from, link->from_port), &error))
            g_ptr_array_add(problems, g_strdup(error->message));
    }
    for (size_t i = 0; i < tarn_node_conflict_count(node); i++) {
        g_autofree char *words = tarn_node_describe_conflict(node, i);
        g_ptr_array_add(problems, g_strdup_printf(_("A merge left a conflict: %s"), words));
    }
    const char *first = snapshot->states[index].problem;
    if (first && !g_ptr_array_find_with_equal_func(problems, first, g_str_equal, NULL))
        g_ptr_array_insert(problems, 0, g_strdup(first));
    return problems;
}
