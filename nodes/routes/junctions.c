#include "nodes/routes/junctions.h"

#include "core/geometry/bezier.h"

#include <string.h>

#define SHORTEST_SPAN_M 4.0
#define ON_PATH_M 0.01

static double knot_away_m(const TarnKnot *knot, const TarnLinePoint *place)
{
    return tarn_norm(knot->at[0] - place->x, knot->at[1] - place->y);
}

bool tarn_snap_to_paths(const TarnShapes *paths, TarnLinePoint *place, double reach_m,
                        double *heading)
{
    TarnNearest nearest;
    if (!tarn_paths_nearest(paths, place->x, place->y, reach_m, &nearest))
        return false;
    TarnStation station = nearest.station;
    const TarnKnot *span =
        tarn_path_knots(paths, tarn_shapes_feature(paths, nearest.feature)) + station.span;
    *place = (TarnLinePoint){station.at[0], station.at[1]};
    int end = knot_away_m(&span[1], place) < knot_away_m(&span[0], place);
    if (knot_away_m(&span[end], place) < SHORTEST_SPAN_M)
        station = tarn_span_at(span, end);
    *place = (TarnLinePoint){station.at[0], station.at[1], station.at[2]};
    *heading = atan2(station.tangent[1], station.tangent[0]);
    return true;
}

/* Gives the knots one at the junction, if it lies on them. */
static void add_knot(GArray *knots, const TarnLinePoint *junction)
{
    for (guint i = 0; i < knots->len; i++)
        if (knot_away_m(&g_array_index(knots, TarnKnot, i), junction) < ON_PATH_M)
            return;
    for (guint i = 0; i + 1 < knots->len; i++) {
        TarnKnot *span = &g_array_index(knots, TarnKnot, i);
        if (!tarn_box_touches(tarn_span_bounds(span), tarn_box_around(junction->x, junction->y, 1)))
            continue;
        double t = tarn_span_nearest(span, junction->x, junction->y);
        TarnStation at = tarn_span_at(span, t);
        if (tarn_norm(at.at[0] - junction->x, at.at[1] - junction->y) > ON_PATH_M ||
            fabs(at.at[2] - junction->z) > 1)
            continue;
        TarnKnot knot = tarn_span_split(span, t);
        memcpy(knot.at, (double[]){junction->x, junction->y, junction->z}, sizeof knot.at);
        g_array_insert_val(knots, i + 1, knot);
        return;
    }
}

static bool is_junction(const TarnKnot *knot, const GArray *junctions)
{
    for (guint i = 0; i < junctions->len; i++)
        if (knot_away_m(knot, tarn_line_at(junctions, i)) < ON_PATH_M)
            return true;
    return false;
}

void tarn_add_split_paths(TarnShapes *network, const TarnShapes *paths, const GArray *junctions)
{
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        g_autoptr(GArray) knots = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
        g_array_append_vals(knots, tarn_path_knots(paths, path), path->count);
        bool met = false;
        for (guint k = 0; k < junctions->len; k++) {
            const TarnLinePoint *junction = tarn_line_at(junctions, k);
            if (!tarn_box_touches(path->bounds, tarn_box_around(junction->x, junction->y, 1)))
                continue;
            add_knot(knots, junction);
            met = true;
        }
        const TarnKnot *all = &g_array_index(knots, TarnKnot, 0);
        for (guint start = 0, end = 1, part = 0; end < knots->len; end++) {
            if (end + 1 < knots->len && !(met && is_junction(&all[end], junctions)))
                continue;
            g_autofree char *id =
                part++ && path->id
                    ? g_strdup_printf("%s@%.0f,%.0f", path->id, all[start].at[0], all[start].at[1])
                    : g_strdup(path->id);
            tarn_shapes_add_path(network, id, path->attributes, &all[start], end - start + 1)
                ->footing = path->footing;
            start = end;
        }
    }
}

TarnKey tarn_digest_paths_in(TarnKey key, const TarnShapes *paths, TarnBox box)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(paths->index, box, found);
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, g_array_index(found, guint, i));
        const char *type = tarn_object_text(path->attributes, "type");
        key = tarn_key_add_text(key, type ? type : "");
        key = tarn_key_add(key, &path->footing, sizeof path->footing);
        for (guint k = 0; k < path->count; k++) /* all that comes before the bank */
            key = tarn_key_add(key, tarn_path_knots(paths, path) + k, offsetof(TarnKnot, bank_deg));
    }
    return key;
}
