/* Cuts the ends off a route's pieces, has them bent into each other, and grafts them back on. */
#include "nodes/routes/joint.h"
#include "nodes/routes/pieces.h"

/* One end of a piece, cut off to be bent. */
typedef struct {
    TarnRoutePiece *piece;
    bool at_end;
    TarnArm arm;
} Cut;

static Cut cut_arm(const TarnLand *land, TarnRoutePiece *piece, bool at_end, bool far_end_is_bent)
{
    guint last = piece->line->len - 1;
    guint points = MIN((guint)(tarn_arm_reach_m(land) / land->spacing_m), last);
    Cut cut = {piece, at_end, {tarn_line_new(), points == last && !far_end_is_bent}};
    tarn_line_add_part(cut.arm.line, piece->line, at_end ? last : 0,
                       at_end ? last - points : points);
    return cut;
}

static void graft(const Cut *cut, const GArray *arm)
{
    GArray *line = cut->piece->line;
    if (cut->at_end) {
        g_array_set_size(line, line->len - cut->arm.line->len);
        tarn_line_add_part(line, arm, arm->len - 1, 0);
    } else {
        g_array_remove_range(line, 0, cut->arm.line->len);
        g_array_prepend_vals(line, arm->data, arm->len);
    }
}

/* Adds to traffic what else of the route lies near the arms, and returns a digest of it all. */
static TarnKey surround(const TarnRoute *route, const Cut *cuts, int count, TarnTraffic *traffic)
{
    const TarnLand *land = &route->land;
    const TarnLinePoint *waypoint = tarn_line_at(cuts[0].arm.line, 0);
    TarnBox box = tarn_box_around(waypoint->x, waypoint->y, 1.2 * tarn_arm_reach_m(land));
    TarnKey digest = tarn_route_digest(route, "joint", tarn_box_grow(box, tarn_arm_reach_m(land)));
    for (int c = 0; c < count; c++) {
        digest = tarn_key_add(digest, cuts[c].arm.line->data,
                              cuts[c].arm.line->len * sizeof(TarnLinePoint));
        digest = tarn_key_add(digest, &cuts[c].arm.loose, sizeof(bool));
    }
    g_autoptr(GArray) run = tarn_line_new();
    for (guint i = 0; i < route->pieces->len; i++) {
        const GArray *line = tarn_route_piece(route, i)->line;
        for (guint k = 0; k <= line->len; k++) {
            const TarnLinePoint *p = tarn_line_at(line, MIN(k, line->len - 1));
            bool near = k < line->len && tarn_box_touches(box, tarn_box_around(p->x, p->y, 0));
            for (int c = 0; c < count && near; c++)
                near = tarn_apart_m(p, tarn_line_end(cuts[c].arm.line)) > land->apart_m &&
                       (cuts[c].piece->line != line ||
                        (cuts[c].at_end ? line->len - 1 - k : k) >= cuts[c].arm.line->len);
            if (near) {
                g_array_append_vals(run, p, 1);
            } else if (run->len) {
                tarn_traffic_add_line(traffic, run, land->rules.width_m);
                digest = tarn_key_add(digest, run->data, run->len * sizeof(TarnLinePoint));
                g_array_set_size(run, 0);
            }
        }
    }
    return digest;
}

/* Bends two arms into one curve, or one arm onto the path that it meets. Frees the arms. */
static bool bend(const TarnRoute *route, Cut *cuts, int count)
{
    TarnLand land = route->land;
    g_autoptr(TarnTraffic) others = tarn_traffic_new(tarn_land_box(&land), land.apart_m);
    land.legs = others;
    TarnKey digests[2] = {surround(route, cuts, count, others)};
    digests[1] = tarn_key_add_text(digests[0], "second");
    GArray *lines[2] = {tarn_route_recall(route, digests[0]), tarn_route_recall(route, digests[1])};
    if (!lines[0] || !lines[count - 1]) {
        g_clear_pointer(&lines[0], g_array_unref);
        g_clear_pointer(&lines[1], g_array_unref);
        if (count == 2)
            tarn_join_arms(&land, (TarnArm[]){cuts[0].arm, cuts[1].arm}, lines);
        else
            lines[0] = tarn_turn_arm(&land, &cuts[0].arm, cuts[0].piece->heading[cuts[0].at_end]);
    }
    bool bent = lines[0] != NULL;
    for (int c = 0; c < count; c++) {
        if (bent) {
            tarn_route_remember(route, digests[c], lines[c]);
            graft(&cuts[c], lines[c]);
            g_array_unref(lines[c]);
        }
        g_array_unref(cuts[c].arm.line);
    }
    return bent;
}

static bool fail_to_bend(const TarnRoute *route, guint leg, TarnLinePoint at, GError **error)
{
    g_autofree char *reason = g_strdup_printf(
        _("there is no room at (%.0f, %.0f) for a bend of the least radius (min_radius_m = %g) "
          "within the grade limit (max_grade = %g)"),
        at.x, at.y, route->land.rules.min_radius_m, route->land.rules.max_grade);
    return tarn_route_fail(route, leg, reason, error);
}

bool tarn_route_join_pieces(const TarnRoute *route, GError **error)
{
    const TarnLand *land = &route->land;
    bool along = route->router->merges_along;
    bool start_is_bent = false;
    for (guint i = 0; i < route->pieces->len; i++) {
        TarnRoutePiece *piece = tarn_route_piece(route, i);
        if (along && piece->junction[0]) {
            if (!bend(route, (Cut[]){cut_arm(land, piece, false, false)}, 1))
                return fail_to_bend(route, piece->leg, piece->from, error);
            start_is_bent = true;
        }
        bool last = i + 1 == route->pieces->len;
        TarnRoutePiece *next =
            tarn_route_piece(route, last ? 0 : i + 1); /* a ring ends at its start */
        bool joined = next != piece && tarn_piece_leads_to(piece, next);
        if (joined || (along && piece->junction[1])) {
            Cut end = cut_arm(land, piece, true, start_is_bent);
            if (joined ? !bend(route, (Cut[]){end, cut_arm(land, next, false, last)}, 2)
                       : !bend(route, &end, 1))
                return fail_to_bend(route, piece->leg, piece->to, error);
        }
        start_is_bent = joined;
    }
    return true;
}
