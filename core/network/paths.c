/* A network's chains as paths. */
#include "core/network/drape.h"
#include "core/network/network.h"

/* A point moves the handles of its neighbours, and so the grades at theirs. */
enum { RINGS_OF_AN_EDIT = 3 };

typedef struct {
    const TarnNetwork *network;
    const TarnGround *ground;
    double spacing_m;
    GArray *knots;
    GHashTable *attributes; /* a segment of each kind to the attributes that they share */
} Tracer;

static guint hash_kind(const void *data)
{
    const TarnSegment *segment = data;
    return g_direct_hash(segment->type) * 31 + g_direct_hash(segment->tags);
}

static gboolean is_same_kind(const void *a, const void *b)
{
    return tarn_segments_are_alike(a, b);
}

static GVariant *attributes_of(Tracer *tracer, const TarnSegment *segment)
{
    GVariant *known = g_hash_table_lookup(tracer->attributes, segment);
    if (known)
        return known;
    GVariantBuilder object = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&object, "type", segment->type);
    if (*segment->tags) {
        GVariantBuilder list = TARN_LIST_BUILDER;
        g_auto(GStrv) tags = g_strsplit(segment->tags, ",", -1);
        for (char **tag = tags; *tag; tag++)
            if (*g_strstrip(*tag))
                tarn_list_add(&list, g_variant_new_string(*tag));
        tarn_object_add(&object, "tags", g_variant_builder_end(&list));
    }
    tarn_object_add(&object, "carves", segment->carves ? NULL : g_variant_new_boolean(FALSE));
    tarn_object_add(&object, "one_way", segment->one_way ? g_variant_new_boolean(TRUE) : NULL);
    known = g_variant_ref_sink(g_variant_builder_end(&object));
    g_hash_table_insert(tracer->attributes, (void *)segment, known);
    return known;
}

/* The end of the path that a branch leaves at less than 45°, or TARN_NONE. */
static guint forked_from(const TarnNetwork *network, guint end)
{
    guint point = tarn_end_point(network, end);
    if (tarn_point_degree(network, point) < 3 || tarn_end_partner(network, end) != TARN_NONE)
        return TARN_NONE;
    double own[2];
    tarn_end_direction(network, end, own);
    for (guint i = 0; i < tarn_point_degree(network, point); i++) {
        guint other = tarn_point_end(network, point, i);
        double outward[2];
        tarn_end_direction(network, other, outward);
        if (other != end && own[0] * outward[0] + own[1] * outward[1] > G_SQRT2 / 2 &&
            tarn_segment_follows(network, other / 2) &&
            tarn_end_partner(network, other) != TARN_NONE)
            return other;
    }
    return TARN_NONE;
}

/* On a hillside two level beds side by side would have a wall between them. So a branch keeps the
 * height of the path that it leaves, until there is room for a slope. span has the knots that were
 * made of the end's segment. Returns whether it changed them. */
static bool level_fork(const Tracer *tracer, guint end, TarnKnot *span, guint steps)
{
    guint other = steps > 1 ? forked_from(tracer->network, end) : TARN_NONE;
    if (other == TARN_NONE)
        return false;
    TarnKnot through[2];
    tarn_segment_span(tracer->network, other / 2, tracer->ground, through);
    for (guint i = 1; i < steps; i++) {
        TarnKnot *knot = &span[end % 2 ? steps - i : i];
        double t = tarn_span_nearest(through, knot->at[0], knot->at[1]);
        TarnStation near = tarn_span_at(through, t);
        double touching_m = (knot->width_m + near.width_m) / 2 + 3;
        double away_m = hypot(near.at[0] - knot->at[0], near.at[1] - knot->at[1]);
        double share = 1 - MAX(away_m / touching_m - 1, 0) / 3;
        if (share <= 0)
            return i > 1;
        knot->at[2] += share * (tarn_span_draped_z(through, t, tracer->ground) - knot->at[2]);
    }
    return true;
}

static void trace_chain(Tracer *tracer, guint chain, TarnShapes *paths)
{
    const TarnNetwork *network = tracer->network;
    const guint *first = &network->joints->chained[network->joints->chain_starts[chain]];
    const guint *last = &network->joints->chained[network->joints->chain_starts[chain + 1] - 1];
    GArray *knots = g_array_set_size(tracer->knots, 0);
    bool draped = !tracer->ground;
    bool levelled[2] = {false, false};
    for (const guint *segment = first; segment <= last; segment++) {
        TarnKnot span[2];
        tarn_segment_span(network, *segment, tracer->ground, span);
        if (segment == first)
            g_array_append_val(knots, span[0]);
        bool follows = tracer->ground && tarn_segment_follows(network, *segment);
        guint start = knots->len - 1;
        tarn_path_extend(knots, span[0].after, span[1], tracer->ground,
                         follows ? tracer->spacing_m : 0);
        for (guint side = 0; side < 2; side++)
            if (segment == (side ? last : first))
                levelled[side] =
                    level_fork(tracer, 2 * *segment + side, &g_array_index(knots, TarnKnot, start),
                               knots->len - 1 - start);
        for (guint side = 0; side < 2; side++)
            draped &= !network->points[tarn_end_point(network, 2 * *segment + side)].own_height;
    }
    TarnKnot *made = &g_array_index(knots, TarnKnot, 0);
    tarn_path_grade(made, knots->len);
    if (!levelled[0])
        tarn_handle_grade(made[0].after,
                          tarn_end_grade(network, 2 * *first, tracer->ground, tracer->spacing_m));
    if (!levelled[1])
        tarn_handle_grade(
            made[knots->len - 1].before,
            tarn_end_grade(network, 2 * *last + 1, tracer->ground, tracer->spacing_m));
    const TarnSegment *head = &network->segments[*first];
    TarnFeature *path =
        tarn_shapes_add_path(paths, head->row.id, attributes_of(tracer, head), made, knots->len);
    path->footing = head->footing;
    path->draped = draped;
}

/* The points within those rings of an edited row. */
static GArray *find_reached(const TarnNetwork *network, const TarnNetwork *earlier)
{
    GArray *reached = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint8 *rings = g_new0(guint8, network->point_count + 1);
    for (guint i = 0; network->points != earlier->points && i < network->point_count; i++)
        rings[i] = network->points[i].row.cells != earlier->points[i].row.cells;
    for (guint i = 0; network->segments != earlier->segments && i < network->segment_count; i++)
        if (network->segments[i].row.cells != earlier->segments[i].row.cells &&
            tarn_end_point(network, 2 * i) != TARN_NONE)
            rings[tarn_end_point(network, 2 * i)] = rings[tarn_end_point(network, 2 * i + 1)] = 1;
    for (guint i = 0; i < network->point_count; i++)
        if (rings[i])
            g_array_append_val(reached, i);
    for (guint i = 0; i < reached->len; i++) {
        guint point = g_array_index(reached, guint, i);
        for (guint k = 0; rings[point] < RINGS_OF_AN_EDIT && k < tarn_point_degree(network, point);
             k++) {
            guint next = tarn_end_point(network, tarn_point_end(network, point, k) ^ 1);
            if (rings[next])
                continue;
            rings[next] = rings[point] + 1;
            g_array_append_val(reached, next);
        }
    }
    return reached;
}

/* By chain. */
static bool *find_changed(const TarnNetwork *network, const TarnNetwork *earlier)
{
    g_autoptr(GArray) reached = find_reached(network, earlier);
    bool *changed = g_new0(bool, network->joints->chain_count + 1);
    for (guint i = 0; i < reached->len; i++) {
        guint point = g_array_index(reached, guint, i);
        for (guint k = 0; k < tarn_point_degree(network, point); k++)
            changed[network->joints->chain_of[tarn_point_end(network, point, k) / 2]] = true;
    }
    return changed;
}

TarnShapes *tarn_network_trace(const TarnNetwork *network, const TarnGround *ground,
                               double spacing_m, const TarnTraced *earlier)
{
    g_autoptr(GArray) knots = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
    g_autoptr(GHashTable) attributes =
        g_hash_table_new_full(hash_kind, is_same_kind, NULL, (GDestroyNotify)g_variant_unref);
    Tracer tracer = {network, ground, spacing_m, knots, attributes};
    bool patching = earlier && earlier->network->joints == network->joints;
    g_autofree bool *changed = patching ? find_changed(network, earlier->network) : NULL;
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    if (patching) /* makes room at once */
        g_array_set_size(g_array_set_size(paths->knots, earlier->paths->knots->len + 64), 0);
    for (guint chain = 0; chain < network->joints->chain_count; chain++)
        if (patching && !changed[chain])
            tarn_shapes_copy_feature(paths, earlier->paths, chain);
        else
            trace_chain(&tracer, chain, paths);
    return paths;
}
