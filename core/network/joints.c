/* Which segments meet at each point, and the chains that they form. */
#include "core/network/network.h"

static guint look_up(const TarnJoints *joints, TarnNetworkTable table, const char *id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(joints->indexes[table], id)) - 1;
}

guint tarn_network_find(const TarnNetwork *network, TarnNetworkTable table, const char *id)
{
    return id ? look_up(network->joints, table, id) : TARN_NONE;
}

bool tarn_segments_are_alike(const TarnSegment *a, const TarnSegment *b)
{
    return a->type == b->type && a->tags == b->tags && a->footing == b->footing &&
           a->carves == b->carves && a->one_way == b->one_way;
}

static void join_ends(TarnJoints *joints, const TarnNetwork *network)
{
    guint end_count = 2 * network->segment_count;
    joints->end_points = g_new(guint, end_count);
    joints->first_ends = g_new0(guint, network->point_count + 2);
    joints->ends = g_new(guint, end_count);
    for (guint i = 0; i < network->segment_count; i++) {
        guint *points = &joints->end_points[2 * (size_t)i];
        for (int side = 0; side < 2; side++)
            points[side] = look_up(joints, TARN_POINTS, network->segments[i].point_ids[side]);
        if (points[0] == TARN_NONE || points[1] == TARN_NONE || points[0] == points[1]) {
            points[0] = points[1] = TARN_NONE;
            joints->loose_count++;
            continue;
        }
        joints->first_ends[points[0] + 2]++;
        joints->first_ends[points[1] + 2]++;
    }
    for (guint i = 0; i < network->point_count; i++)
        joints->first_ends[i + 2] += joints->first_ends[i + 1];
    for (guint end = 0; end < end_count; end++)
        if (joints->end_points[end] != TARN_NONE)
            joints->ends[joints->first_ends[joints->end_points[end] + 1]++] = end;
}

/* The only other segment at this end's point, if it runs the same way. */
static guint beyond(const TarnJoints *joints, guint end)
{
    const guint *first = &joints->first_ends[joints->end_points[end]];
    if (first[1] - first[0] != 2)
        return TARN_NONE;
    guint other = joints->ends[*first] == end ? joints->ends[*first + 1] : joints->ends[*first];
    return other % 2 != end % 2 ? other / 2 : TARN_NONE;
}

/* A road's chains come in its order of travel, whatever the order of the rows. So the rounds start
 * at true beginnings, then at changes of kind in a loop, and last anywhere. */
static void link_chains(TarnJoints *joints, const TarnNetwork *network)
{
    guint count = network->segment_count;
    joints->chain_starts = g_new(guint, count + 1);
    joints->chained = g_new(guint, count);
    joints->chain_of = g_new(guint, count);
    for (guint i = 0; i < count; i++)
        joints->chain_of[i] = TARN_NONE;
    const TarnSegment *segments = network->segments;
    guint placed = 0;
    for (int round = 0; round < 3; round++)
        for (guint head = 0; head < count; head++) {
            if (joints->chain_of[head] != TARN_NONE ||
                joints->end_points[2 * (size_t)head] == TARN_NONE)
                continue;
            guint last = beyond(joints, 2 * head);
            if (last != TARN_NONE &&
                round < 1 + tarn_segments_are_alike(&segments[last], &segments[head]))
                continue;
            for (guint i = head; i != TARN_NONE && joints->chain_of[i] == TARN_NONE;
                 last = i, i = beyond(joints, 2 * i + 1)) {
                if (i == head || !tarn_segments_are_alike(&segments[last], &segments[i]))
                    joints->chain_starts[joints->chain_count++] = placed;
                joints->chain_of[i] = joints->chain_count - 1;
                joints->chained[placed++] = i;
            }
        }
    joints->chain_starts[joints->chain_count] = placed;
}

TarnJoints *tarn_joints_new(const TarnNetwork *network)
{
    TarnJoints *joints = g_atomic_rc_box_new0(TarnJoints);
    for (TarnNetworkTable table = TARN_POINTS; table <= TARN_SEGMENTS; table++) {
        joints->tables[table] = g_variant_ref(network->tables[table]);
        joints->indexes[table] = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < tarn_network_count(network, table); i++)
            g_hash_table_insert(joints->indexes[table],
                                (char *)tarn_network_row(network, table, i)->id,
                                GUINT_TO_POINTER(i + 1));
    }
    join_ends(joints, network);
    link_chains(joints, network);
    return joints;
}

static void clear(void *data)
{
    TarnJoints *joints = data;
    for (int table = 0; table < 2; table++) {
        g_hash_table_unref(joints->indexes[table]);
        g_variant_unref(joints->tables[table]);
    }
    g_free(joints->end_points);
    g_free(joints->first_ends);
    g_free(joints->ends);
    g_free(joints->chain_starts);
    g_free(joints->chained);
    g_free(joints->chain_of);
}

void tarn_joints_unref(TarnJoints *joints)
{
    g_atomic_rc_box_release_full(joints, clear);
}
