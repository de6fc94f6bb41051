#include "nodes/routes/pieces.h"

#include "nodes/routes/align.h"
#include "nodes/routes/guide.h"
#include "nodes/routes/junctions.h"
#include "nodes/routes/search.h"

static int searches;

int tarn_route_searches(void)
{
    return g_atomic_int_get(&searches);
}

TarnKey tarn_route_digest(const TarnRoute *route, const char *kind, TarnBox box)
{
    /* The search reads the land more closely if there are any paths at all. */
    bool any = route->land.existing != NULL;
    TarnKey key = tarn_key_add(tarn_key_add_text(route->router->digest, kind), &any, sizeof any);
    /* The guide's outer cells and the search's arcs reach somewhat beyond the box. */
    double beyond_m = route->land.apart_m + route->land.rules.min_radius_m +
                      0.1 * MAX(box.high[0] - box.low[0], box.high[1] - box.low[1]);
    return tarn_digest_paths_in(key, route->order->existing, tarn_box_grow(box, beyond_m));
}

static TarnKey digest_between(const TarnRoute *route, const char *kind, TarnLinePoint from,
                              TarnLinePoint to)
{
    const TarnLinePoint ends[] = {from, to};
    return tarn_key_add(tarn_route_digest(route, kind, tarn_guide_bounds(&route->land, from, to)),
                        ends, sizeof ends);
}

void tarn_route_remember(const TarnRoute *route, TarnKey digest, const GArray *line)
{
    if (!tarn_land_goes_on(&route->land))
        return; /* the work was cut short */
    size_t bytes = line->len * sizeof(TarnLinePoint);
    g_autoptr(TarnResource) part =
        tarn_resource_new(digest, g_memdup2(line->data, bytes), bytes, g_free);
    tarn_run_remember(route->router->run, part);
}

GArray *tarn_route_recall(const TarnRoute *route, TarnKey digest)
{
    g_autoptr(TarnResource) part = tarn_run_recall(route->router->run, digest);
    return part ? g_array_append_vals(tarn_line_new(), part->data,
                                      (guint)(part->bytes / sizeof(TarnLinePoint)))
                : NULL;
}

bool tarn_route_fail(const TarnRoute *route, guint leg, const char *reason, GError **error)
{
    const TarnRouteOrder *order = route->order;
    return tarn_fail(error, order->fault_format, order->numbers[leg], order->numbers[leg + 1],
                     reason);
}

TarnResource *tarn_route_usable_paths(const TarnRouter *router, const TarnShapes *existing)
{
    TarnShapes *usable = tarn_shapes_new(TARN_DATA_PATHS);
    bool rail = g_str_equal(router->type, "rail");
    for (guint i = 0; i < existing->features->len; i++) {
        const char *type = tarn_object_text(tarn_shapes_feature(existing, i)->attributes, "type");
        if (g_strcmp0(type, "river") != 0 && (g_strcmp0(type, "rail") == 0) == rail)
            tarn_shapes_copy_feature(usable, existing, i);
    }
    return tarn_shapes_seal(usable, (TarnKey){0});
}

/* The two ends of each stretch on which the guide leaves the roads. */
static GArray *find_gaps(const TarnRoute *route, const TarnShapes *roads, TarnLinePoint from,
                         TarnLinePoint to)
{
    g_autoptr(TarnGuide) guide = tarn_guide_new(&route->router->land, from, to, roads);
    g_autoptr(GArray) way = tarn_guide_way(guide);
    TarnGuideStep *steps = &g_array_index(way, TarnGuideStep, 0);
    steps[0].at = from;
    steps[way->len - 1].at = to;
    GArray *ends = tarn_line_new();
    if (way->len == 1 && !steps[0].on_road)
        return g_array_append_vals(ends, (TarnLinePoint[]){from, to}, 2);
    for (guint i = 0; i < way->len; i++) {
        if (steps[i].on_road)
            continue;
        if (i == 0 || steps[i - 1].on_road)
            g_array_append_val(ends, steps[i ? i - 1 : i].at);
        if (i + 1 == way->len || steps[i + 1].on_road)
            g_array_append_val(ends, steps[MIN(i + 1, way->len - 1)].at);
    }
    return ends;
}

static TarnLinePoint waypoint_at(const TarnRoute *route, guint index)
{
    TarnLinePoint point = *tarn_line_at(route->order->waypoints, index);
    point.z = tarn_land_spot(&route->land, point.x, point.y).surface;
    return point;
}

/* To join a road only to leave it at once is to cross it. */
static void add_piece(TarnRoute *route, TarnRoutePiece piece)
{
    TarnRoutePiece *last =
        route->pieces->len ? tarn_route_piece(route, route->pieces->len - 1) : NULL;
    if (last && last->leg == piece.leg && last->junction[1] && piece.junction[0] &&
        !route->router->merges_along &&
        tarn_apart_m(&last->to, &piece.from) < 3 * route->land.clear_m &&
        fabs(last->to.z - piece.from.z) < 3 &&
        tarn_apart_m(&last->to, &piece.to) > route->land.apart_m) {
        last->crosses = true;
        last->junction[1] = piece.junction[0] = false;
        piece.from = last->to;
    }
    g_array_append_val(route->pieces, piece);
}

void tarn_route_divide(TarnRoute *route, guint leg)
{
    TarnLinePoint from = waypoint_at(route, leg);
    TarnLinePoint to = waypoint_at(route, leg + 1);
    const TarnShapes *roads = route->roads;
    if (!roads->features->len || route->land.rules.attraction == 0) {
        g_array_append_val(route->pieces, ((TarnRoutePiece){from, to, leg}));
        return;
    }
    TarnKey digest = digest_between(route, "gaps", from, to);
    g_autoptr(GArray) ends = tarn_route_recall(route, digest);
    if (!ends) {
        ends = find_gaps(route, roads, from, to);
        tarn_route_remember(route, digest, ends);
    }
    for (guint i = 0; i < ends->len; i += 2) {
        TarnRoutePiece piece = {*tarn_line_at(ends, i), *tarn_line_at(ends, i + 1), leg};
        for (int end = 0; end < 2; end++) {
            TarnLinePoint *place = end ? &piece.to : &piece.from;
            TarnLinePoint snapped = *place;
            piece.junction[end] =
                tarn_snap_to_paths(roads, &snapped, route->land.clear_m, &piece.heading[end]) &&
                fabs(snapped.z - place->z) < 3 * TARN_HEADROOM_M;
            *place = piece.junction[end] ? snapped : *place;
        }
        if (tarn_apart_m(&piece.from, &piece.to) > 0.25)
            add_piece(route, piece);
    }
}

static GArray *find_line(const TarnRoute *route, const TarnLand *land, const TarnRoutePiece *piece,
                         TarnKey digest, GError **error)
{
    GArray *line = tarn_route_recall(route, digest);
    if (line)
        return line;
    g_atomic_int_inc(&searches);
    g_autoptr(GArray) arcs = tarn_search_leg(land, piece->from, piece->to, error);
    line = arcs ? tarn_align(land, arcs, (TarnEnds){{1, 1}}) : NULL;
    if (line)
        tarn_route_remember(route, digest, line);
    else if (arcs)
        tarn_fail(error,
                  _("its bends cannot be eased within the limits (max_grade = %g, "
                    "min_radius_m = %g)"),
                  land->rules.max_grade, land->rules.min_radius_m);
    return line;
}

/* Near an end that they share they may touch, since that is bent anew when they are joined. */
static bool run_together(const TarnLand *land, const TarnRoutePiece *piece,
                         const TarnRoutePiece *other)
{
    g_autoptr(TarnTraffic) traffic =
        tarn_traffic_of_line(other->line, land->rules.width_m, land->clear_m + 3);
    double own_m = 8 * land->clear_m + land->rules.min_radius_m;
    bool shares_start = tarn_apart_m(&piece->from, &other->to) < 1;
    bool shares_end = tarn_apart_m(&piece->to, &other->from) < 1;
    for (guint i = 0; i < piece->line->len; i++) {
        const TarnLinePoint *p = tarn_line_at(piece->line, i);
        TarnNeighbour near = tarn_traffic_near(traffic, p->x, p->y);
        if (isfinite(near.away_m) && fabs(near.z - p->z) < 4 * TARN_HEADROOM_M &&
            !(shares_start && tarn_apart_m(p, &piece->from) < own_m) &&
            !(shares_end && tarn_apart_m(p, &piece->to) < own_m))
            return true;
    }
    return false;
}

/* A piece depends only on those that it would otherwise run into. */
bool tarn_route_search(TarnRoute *route, guint index, GError **error)
{
    TarnRoutePiece *piece = tarn_route_piece(route, index);
    TarnLand land = route->land;
    g_autoptr(TarnTraffic) legs = tarn_traffic_new(tarn_land_box(&land), land.apart_m);
    g_autofree bool *heeded = g_new0(bool, index + 1);
    TarnKey digest = digest_between(route, "line", piece->from, piece->to);
    piece->line = find_line(route, &land, piece, digest, error);
    for (int round = 0; piece->line && round < 3; round++) {
        bool clear = true;
        for (guint i = 0; i < index; i++) {
            const TarnRoutePiece *other = tarn_route_piece(route, i);
            if (heeded[i] || !run_together(&land, piece, other))
                continue;
            heeded[i] = true;
            clear = false;
            tarn_traffic_add_line(legs, other->line, land.rules.width_m);
            digest =
                tarn_key_add(digest, other->line->data, other->line->len * sizeof(TarnLinePoint));
        }
        if (clear)
            break;
        land.legs = legs;
        g_array_unref(piece->line);
        piece->line = find_line(route, &land, piece, digest, error);
    }
    return piece->line != NULL;
}

/* The point of a line that is nearest to the first path that it crosses on the level; or 0. */
static guint find_level_crossing(const TarnRoute *route, const GArray *line,
                                 TarnLinePoint *junction)
{
    const TarnLand *land = &route->land;
    guint margin = (guint)(land->apart_m / 2 / land->spacing_m) + 2;
    for (guint i = margin; i + margin < line->len; i++) {
        const TarnLinePoint *p = tarn_line_at(line, i);
        TarnNeighbour here = tarn_traffic_near(land->existing, p->x, p->y);
        double heading;
        *junction = *p;
        if (here.away_m < land->spacing_m && here.level_crossing && fabs(here.z - p->z) < 2.5 &&
            here.away_m <= tarn_traffic_near(land->existing, p[1].x, p[1].y).away_m &&
            tarn_snap_to_paths(route->roads, junction, land->clear_m, &heading))
            return i;
    }
    return 0;
}

void tarn_route_find_crossroads(TarnRoute *route, guint index)
{
    TarnRoutePiece *piece = tarn_route_piece(route, index);
    TarnLinePoint junction;
    guint point = route->roads->features->len && !route->router->merges_along
                      ? find_level_crossing(route, piece->line, &junction)
                      : 0;
    if (!point)
        return;
    TarnRoutePiece rest = *piece;
    *tarn_line_at(piece->line, point) = piece->to = rest.from = junction;
    piece->crosses = true;
    piece->junction[1] = rest.junction[0] = false;
    rest.line = tarn_line_new();
    tarn_line_add_part(rest.line, piece->line, point, piece->line->len - 1);
    g_array_set_size(piece->line, point + 1);
    g_array_insert_val(route->pieces, index + 1, rest);
}
