#include "nodes/routes/pieces.h"

#include "nodes/routes/crossings.h"
#include "nodes/routes/curve.h"
#include "nodes/routes/footings.h"
#include "nodes/routes/profile.h"

static GVariant *attributes_of(const TarnRoute *route, guint leg)
{
    GVariantBuilder object = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&object, "type", route->router->type);
    tarn_object_add_number(&object, "leg", leg + 1);
    return g_variant_ref_sink(g_variant_builder_end(&object));
}

/* Pieces that go on from one another share their vertical curves and their structures. */
static bool add_run(const TarnRoute *route, guint first, guint end, TarnShapes *paths,
                    GError **error)
{
    const TarnLand *land = &route->land;
    g_autoptr(GArray) line = tarn_line_new();
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = first; i < end; i++) {
        const GArray *part = tarn_route_piece(route, i)->line;
        tarn_line_add_part(line, part, i > first, part->len - 1);
        if (tarn_route_piece(route, i)->crosses)
            g_array_append_vals(held, &(guint){line->len - 1}, 1);
    }
    tarn_round_profile(land, line, held,
                       MAX(1.3 * land->rules.bend_m, land->rules.min_radius_m / 2));
    g_autoptr(GArray) flyovers = tarn_settle_crossings(land, line, held);
    g_autofree TarnFooting *footings = tarn_choose_footings(land, line, flyovers);
    guint start = 0;
    for (guint i = first; i < end; i++) {
        const TarnRoutePiece *piece = tarn_route_piece(route, i);
        guint earlier = 0;
        while (earlier < i && tarn_route_piece(route, i - earlier - 1)->leg == piece->leg)
            earlier++;
        g_autofree char *id =
            g_strdup_printf("%s-%u.%u", route->order->id, piece->leg + 1, earlier + 1);
        g_autoptr(GVariant) attributes = attributes_of(route, piece->leg);
        TarnCurveStyle style = {id, attributes, route->router->bank_deg};
        g_autoptr(GError) reason = NULL;
        guint last = start + piece->line->len - 1;
        if (!tarn_add_curve(paths, land, line, start, last, footings, &style, &reason))
            return tarn_route_fail(route, piece->leg, reason->message, error);
        start = last;
    }
    return true;
}

static void clear_piece(void *piece)
{
    g_clear_pointer(&((TarnRoutePiece *)piece)->line, g_array_unref);
}

bool tarn_find_route(const TarnRouter *router, const TarnRouteOrder *order, TarnShapes *paths,
                     GArray *junctions, GError **error)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(TarnRoutePiece));
    g_array_set_clear_func(pieces, clear_piece);
    g_autoptr(TarnResource) roads = tarn_route_usable_paths(router, order->existing);
    TarnRoute route = {router, order, router->land, roads->data, pieces};
    g_autoptr(TarnTraffic) existing =
        tarn_traffic_new(tarn_land_box(&route.land), route.land.apart_m);
    tarn_traffic_add_paths(existing, order->existing);
    route.land.existing = order->existing->features->len ? existing : NULL;
    for (guint leg = 0; leg + 1 < order->waypoints->len; leg++)
        tarn_route_divide(&route, leg);
    for (guint i = 0; i < pieces->len; i++) {
        const TarnRoutePiece *piece = tarn_route_piece(&route, i);
        g_autoptr(GError) reason = NULL;
        if (!tarn_route_search(&route, i, &reason))
            return tarn_route_fail(&route, piece->leg, reason->message, error);
    }
    for (guint i = 0; i < pieces->len; i++) {
        tarn_route_find_crossroads(&route, i);
        const TarnRoutePiece *piece = tarn_route_piece(&route, i);
        for (int end = 0; end < 2; end++)
            if (piece->junction[end] || (end && piece->crosses))
                g_array_append_vals(junctions, end ? &piece->to : &piece->from, 1);
    }
    if (!tarn_route_join_pieces(&route, error))
        return false;
    for (guint first = 0, end = 1; first < pieces->len; end++) {
        if (end < pieces->len &&
            tarn_piece_leads_to(tarn_route_piece(&route, end - 1), tarn_route_piece(&route, end)))
            continue;
        if (!add_run(&route, first, end, paths, error))
            return false;
        first = end;
    }
    return true;
}
