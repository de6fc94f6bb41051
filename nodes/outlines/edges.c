#include "nodes/outlines/edges.h"

#include "core/geometry/bezier.h"

static const double tolerance_m = 0.01;

/* Wang's bound for the curve; and its edge must not step by more than that either. */
static int count_pieces(const TarnKnot *span)
{
    enum { MOST_PIECES = 512 };
    double p[4][3];
    tarn_span_controls(span, p);
    double bend_m = 0;
    for (int i = 0; i < 2; i++)
        bend_m = MAX(bend_m, hypot(p[i][0] - 2 * p[i + 1][0] + p[i + 2][0],
                                   p[i][1] - 2 * p[i + 1][1] + p[i + 2][1]));
    double steps = fabs(span[1].width_m - span[0].width_m) / 4 / tolerance_m;
    return (int)CLAMP(ceil(MAX(sqrt(0.75 * bend_m / tolerance_m), steps)), 1, MOST_PIECES);
}

static void append_span(GArray *edges, const TarnKnot *span, double width_m)
{
    int count = count_pieces(span);
    TarnCorner from = {span[0].at[0], span[0].at[1]};
    bool has_width = span[0].width_m > 0 || span[1].width_m > 0;
    for (int i = 1; i <= count; i++) {
        TarnStation station = tarn_span_at(span, (double)i / count);
        const double *to = i == count ? span[1].at : station.at;
        double own_m = span[0].width_m + (span[1].width_m - span[0].width_m) * (i - 0.5) / count;
        TarnEdge edge = {from, {to[0], to[1]}, (has_width ? own_m : width_m) / 2};
        g_array_append_val(edges, edge);
        from = edge.to;
    }
}

static void append_ring(GArray *edges, const TarnCorner *corners, guint count)
{
    for (guint i = 0; i < count; i++)
        g_array_append_vals(edges, &(TarnEdge){corners[i], corners[(i + 1) % count]}, 1);
}

void tarn_edges_append(GArray *edges, const TarnShapes *shapes, guint index, double width_m)
{
    if (shapes->type == TARN_DATA_POINTS) {
        const double *at = tarn_shapes_instance(shapes, index)->at;
        g_array_append_vals(edges, &(TarnEdge){{at[0], at[1]}, {at[0], at[1]}, width_m / 2}, 1);
        return;
    }
    const TarnFeature *feature = tarn_shapes_feature(shapes, index);
    for (guint i = 0; shapes->type == TARN_DATA_PATHS && i + 1 < feature->count; i++)
        append_span(edges, tarn_path_knots(shapes, feature) + i, width_m);
    for (guint i = 0; shapes->type == TARN_DATA_AREAS && i < feature->count; i++) {
        const TarnRing *ring = tarn_area_rings(shapes, feature) + i;
        append_ring(edges, tarn_ring_corners(shapes, ring), ring->count);
    }
}

double tarn_edge_distance_m(const TarnEdge *edge, TarnCorner place)
{
    double along[] = {edge->to.x - edge->from.x, edge->to.y - edge->from.y};
    double x = place.x - edge->from.x;
    double y = place.y - edge->from.y;
    double t =
        (x * along[0] + y * along[1]) / MAX(along[0] * along[0] + along[1] * along[1], 1e-30);
    t = CLAMP(t, 0, 1);
    x -= t * along[0];
    y -= t * along[1];
    return sqrt(x * x + y * y) - edge->radius_m;
}

GArray *tarn_edges_corners(const GArray *edges)
{
    GArray *corners = g_array_sized_new(FALSE, FALSE, sizeof(TarnCorner), edges->len + 1);
    for (guint i = 0; i < edges->len; i++) {
        const TarnEdge *edge = &g_array_index(edges, TarnEdge, i);
        if (i == 0)
            g_array_append_vals(corners, &edge->from, 1);
        g_array_append_vals(corners, &edge->to, 1);
    }
    return corners;
}
