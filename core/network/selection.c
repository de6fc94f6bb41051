#include "core/network/drape.h"
#include "core/network/edit.h"

void tarn_selection_init(TarnSelection *selection)
{
    for (int table = 0; table < 2; table++)
        selection->ids[table] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void tarn_selection_clear(TarnSelection *selection)
{
    for (int table = 0; table < 2; table++)
        g_clear_pointer(&selection->ids[table], g_hash_table_unref);
}

void tarn_selection_empty(TarnSelection *selection)
{
    for (int table = 0; table < 2; table++)
        g_hash_table_remove_all(selection->ids[table]);
}

void tarn_selection_set(TarnSelection *selection, const TarnNetwork *network,
                        TarnNetworkTable table, guint row, bool selected)
{
    const char *id = tarn_network_row(network, table, row)->id;
    if (selected)
        g_hash_table_add(selection->ids[table], g_strdup(id));
    else
        g_hash_table_remove(selection->ids[table], id);
}

bool tarn_selection_has(const TarnSelection *selection, const TarnNetwork *network,
                        TarnNetworkTable table, guint row)
{
    return g_hash_table_contains(selection->ids[table], tarn_network_row(network, table, row)->id);
}

static int compare_rows(const void *a, const void *b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

GArray *tarn_selection_rows(const TarnSelection *selection, const TarnNetwork *network,
                            TarnNetworkTable table)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint));
    GHashTableIter ids;
    g_hash_table_iter_init(&ids, selection->ids[table]);
    for (void *id = NULL; g_hash_table_iter_next(&ids, &id, NULL);) {
        guint row = tarn_network_find(network, table, id);
        if (row != TARN_NONE &&
            (table == TARN_POINTS || tarn_end_point(network, 2 * row) != TARN_NONE))
            g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

typedef struct {
    double distance_m;
    guint arrival; /* the end by which the shortest way comes */
    GSequenceIter *queued;
    bool reached;
} Visit;

static int compare_visits(const void *a, const void *b, void *data)
{
    double difference = ((const Visit *)a)->distance_m - ((const Visit *)b)->distance_m;
    return (difference > 0) - (difference < 0);
}

static void visit_neighbours(const TarnNetwork *network, guint point, Visit *visits,
                             GSequence *queue)
{
    for (guint i = 0; i < tarn_point_degree(network, point); i++) {
        guint arrival = tarn_point_end(network, point, i) ^ 1;
        TarnKnot span[2];
        tarn_segment_span(network, arrival / 2, NULL, span);
        double distance_m = visits[point].distance_m + tarn_span_rough_length_m(span);
        Visit *next = &visits[tarn_end_point(network, arrival)];
        if (next->reached && next->distance_m <= distance_m)
            continue;
        if (next->queued)
            g_sequence_remove(next->queued);
        *next = (Visit){distance_m, arrival, .reached = true};
        next->queued = g_sequence_insert_sorted(queue, next, compare_visits, NULL);
    }
}

/* Dijkstra 1959. */
bool tarn_selection_add_run(TarnSelection *selection, const TarnNetwork *network, guint from,
                            guint to)
{
    g_autofree Visit *visits = g_new0(Visit, network->point_count);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    visits[from].reached = true;
    for (guint point = from; point != to;) {
        visit_neighbours(network, point, visits, queue);
        if (g_sequence_is_empty(queue))
            return false;
        Visit *nearest = g_sequence_get(g_sequence_get_begin_iter(queue));
        g_sequence_remove(g_steal_pointer(&nearest->queued));
        point = (guint)(nearest - visits);
    }
    tarn_selection_set(selection, network, TARN_POINTS, from, true);
    for (guint point = to; point != from;
         point = tarn_end_point(network, visits[point].arrival ^ 1)) {
        tarn_selection_set(selection, network, TARN_POINTS, point, true);
        tarn_selection_set(selection, network, TARN_SEGMENTS, visits[point].arrival / 2, true);
    }
    return true;
}

void tarn_selection_add_between(TarnSelection *selection, const TarnNetwork *network)
{
    g_autoptr(GArray) points = tarn_selection_rows(selection, network, TARN_POINTS);
    for (guint i = 0; i < points->len; i++) {
        guint point = g_array_index(points, guint, i);
        for (guint k = 0; k < tarn_point_degree(network, point); k++) {
            guint end = tarn_point_end(network, point, k);
            if (tarn_selection_has(selection, network, TARN_POINTS,
                                   tarn_end_point(network, end ^ 1)))
                tarn_selection_set(selection, network, TARN_SEGMENTS, end / 2, true);
        }
    }
}

void tarn_selection_add_chains(TarnSelection *selection, const TarnNetwork *network)
{
    const TarnJoints *joints = network->joints;
    g_autofree bool *chosen = g_new0(bool, joints->chain_count + 1);
    g_autoptr(GArray) segments = tarn_selection_rows(selection, network, TARN_SEGMENTS);
    g_autoptr(GArray) points = tarn_selection_rows(selection, network, TARN_POINTS);
    for (guint i = 0; i < segments->len; i++)
        chosen[joints->chain_of[g_array_index(segments, guint, i)]] = true;
    for (guint i = 0; !segments->len && i < points->len; i++) {
        guint point = g_array_index(points, guint, i);
        for (guint k = 0; k < tarn_point_degree(network, point); k++)
            chosen[joints->chain_of[tarn_point_end(network, point, k) / 2]] = true;
    }
    for (guint end = 0; end < 2 * network->segment_count; end++)
        if (joints->chain_of[end / 2] != TARN_NONE && chosen[joints->chain_of[end / 2]]) {
            tarn_selection_set(selection, network, TARN_SEGMENTS, end / 2, true);
            tarn_selection_set(selection, network, TARN_POINTS, tarn_end_point(network, end), true);
        }
}
