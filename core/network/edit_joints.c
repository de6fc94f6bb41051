/* Edits that add and remove a network's points and segments. */
#include "core/network/draft.h"

static double apart_deg(double a_deg, double b_deg)
{
    return fabs(remainder(a_deg - b_deg, 360));
}

static double bearing_between_deg(const TarnNetwork *network, guint from, guint to)
{
    const double *a = network->points[from].at;
    const double *b = network->points[to].at;
    return tarn_bearing_deg((double[]){b[0] - a[0], b[1] - a[1]});
}

/* Aims an end that is new at a point, and wants to leave it on a bearing. It goes on from a path's
 * end unless that turns it right round, and merges with a path that runs much the same way. */
static void aim_new_end(Draft *draft, guint end, guint point, double wish_deg)
{
    const TarnNetwork *network = *draft->network;
    if (network->points[point].handles == TARN_HANDLES_AUTO)
        return;
    guint degree = tarn_point_degree(network, point);
    double least_deg = degree == 1 ? 135 : 45;
    double best_deg = wish_deg;
    for (guint i = 0; i < degree; i++) {
        double onward_deg = end_bearing_deg(network, tarn_point_end(network, point, i)) + 180;
        if (apart_deg(onward_deg, wish_deg) < least_deg) {
            least_deg = apart_deg(onward_deg, wish_deg);
            best_deg = onward_deg;
        }
    }
    draft_aim(draft, end, best_deg, network->points[point].direction_deg);
}

static guint segment_between(const TarnNetwork *network, guint a, guint b)
{
    for (guint i = 0; i < tarn_point_degree(network, a); i++)
        if (tarn_end_point(network, tarn_point_end(network, a, i) ^ 1) == b)
            return tarn_point_end(network, a, i) / 2;
    return TARN_NONE;
}

/* 1 where a path merely ends, -1 where one merely starts, and 0 elsewhere. */
static int ending_at(const TarnNetwork *network, guint point)
{
    if (tarn_point_degree(network, point) != 1)
        return 0;
    return tarn_point_end(network, point, 0) % 2 ? 1 : -1;
}

bool tarn_network_join(TarnNetwork **network, guint from, guint to)
{
    const TarnNetwork *old = *network;
    if (from == to || segment_between(old, from, to) != TARN_NONE)
        return false;
    guint beside = tarn_point_degree(old, from) ? from : to;
    GVariant *model = tarn_point_degree(old, beside)
                          ? old->segments[tarn_point_end(old, beside, 0) / 2].row.cells
                          : NULL;
    bool backward = ending_at(old, from) < ending_at(old, to);
    const guint points[] = {backward ? to : from, backward ? from : to};
    Draft draft = {network};
    guint segment = draft_add(&draft, TARN_SEGMENTS, model);
    draft_set(&draft, TARN_SEGMENTS, segment, "structure", NULL);
    for (guint side = 0; side < 2; side++) {
        draft_attach(&draft, 2 * segment + side, points[side]);
        draft_reset_handle(&draft, 2 * segment + side);
        aim_new_end(&draft, 2 * segment + side, points[side],
                    bearing_between_deg(old, points[side], points[1 - side]));
    }
    draft_finish(&draft);
    return true;
}

static void make_automatic(Draft *draft, guint point)
{
    draft_set(draft, TARN_POINTS, point, "handles", NULL);
    draft_set(draft, TARN_POINTS, point, "direction_deg", NULL);
}

guint tarn_network_add(TarnNetwork **network, const double at[2], guint from)
{
    const TarnPoint *model = from == TARN_NONE ? NULL : &(*network)->points[from];
    Draft draft = {network};
    guint point = draft_add(&draft, TARN_POINTS, model ? model->row.cells : NULL);
    draft_place(&draft, point, at[0], at[1]);
    draft_set(&draft, TARN_POINTS, point, "bank_deg", NULL);
    draft_set_height(&draft, point, false, model && !model->own_height ? model->z_m : 0);
    make_automatic(&draft, point);
    draft_finish(&draft);
    if (model)
        tarn_network_join(network, from, point);
    return point;
}

void tarn_network_weld(TarnNetwork **network, guint point, guint onto)
{
    const TarnNetwork *old = *network;
    if (point == onto)
        return;
    bool through = tarn_point_degree(old, point) == 1 && tarn_point_degree(old, onto) == 1;
    Draft draft = {network};
    for (guint i = 0; i < tarn_point_degree(old, point); i++) {
        guint end = tarn_point_end(old, point, i);
        guint far = tarn_end_point(old, end ^ 1);
        draft_attach(&draft, end, onto);
        draft_reset_handle(&draft, end);
        if (far == onto || segment_between(old, onto, far) != TARN_NONE)
            draft_remove(&draft, TARN_SEGMENTS, end / 2);
        else if (!through)
            aim_new_end(&draft, end, onto, bearing_between_deg(old, onto, far));
    }
    if (through) {
        make_automatic(&draft, onto);
        draft_reset_handle(&draft, tarn_point_end(old, onto, 0));
    }
    draft_remove(&draft, TARN_POINTS, point);
    draft_finish(&draft);
}

static double flat_length_m(const double handle[3])
{
    return hypot(handle[0], handle[1]);
}

static guint add_knot(Draft *draft, guint segment, const TarnKnot *knot, double t)
{
    const TarnNetwork *network = *draft->network;
    guint point = draft_add(draft, TARN_POINTS, NULL);
    draft_place(draft, point, knot->at[0], knot->at[1]);
    draft_set_number(draft, TARN_POINTS, point, "width_m", knot->width_m);
    draft_set_number(draft, TARN_POINTS, point, "bank_deg", knot->bank_deg);
    draft_set_number(draft, TARN_POINTS, point, "falloff_m", knot->falloff_m);
    double clearance_m = network->points[tarn_end_point(network, 2 * segment)].z_m * (1 - t) +
                         network->points[tarn_end_point(network, 2 * segment + 1)].z_m * t;
    bool follows = tarn_segment_follows(network, segment);
    draft_set_height(draft, point, !follows, follows ? clearance_m : knot->at[2]);
    return point;
}

guint tarn_network_insert(TarnNetwork **network, guint segment, double t, const TarnGround *ground)
{
    const TarnNetwork *old = *network;
    TarnKnot span[2];
    tarn_segment_graded_span(old, segment, ground, span);
    TarnKnot knot = tarn_span_split(span, t);
    Draft draft = {network};
    guint point = add_knot(&draft, segment, &knot, t);
    guint second = draft_add(&draft, TARN_SEGMENTS, old->segments[segment].row.cells);
    guint last = tarn_end_point(old, 2 * segment + 1);
    if (!old->segments[segment].straight) {
        draft_pin(&draft, tarn_end_point(old, 2 * segment));
        draft_aim(&draft, 2 * second + 1, end_bearing_deg(old, 2 * segment + 1),
                  draft_pin(&draft, last));
        draft_reset_handle(&draft, 2 * segment + 1);
        draft_reset_handle(&draft, 2 * second);
        draft_set_text(&draft, TARN_POINTS, point, "handles", "symmetric");
        draft_set_number(&draft, TARN_POINTS, point, "direction_deg",
                         fmod(tarn_bearing_deg(knot.after) + 360, 360));
        draft_set_length(&draft, 2 * segment, flat_length_m(span[0].after));
        draft_set_length(&draft, 2 * segment + 1, flat_length_m(knot.before));
        draft_set_length(&draft, 2 * second, flat_length_m(knot.after));
        draft_set_length(&draft, 2 * second + 1, flat_length_m(span[1].before));
    }
    draft_attach(&draft, 2 * segment + 1, point);
    draft_attach(&draft, 2 * second, point);
    draft_finish(&draft);
    return point;
}

static void split_point(Draft *draft, guint point)
{
    const TarnNetwork *network = *draft->network;
    const TarnPoint *own = &network->points[point];
    double direction_deg = draft_pin(draft, point);
    for (guint i = 0; i < tarn_point_degree(network, point); i++) {
        guint end = tarn_point_end(network, point, i);
        guint copy = i ? draft_add(draft, TARN_POINTS, own->row.cells) : point;
        draft_set_text(draft, TARN_POINTS, copy, "handles", "symmetric");
        draft_set_number(draft, TARN_POINTS, copy, "direction_deg", direction_deg);
        draft_attach(draft, end, copy);

        TarnKnot span[2];
        tarn_segment_span(network, end / 2, NULL, span);
        double t = MIN(MAX(own->width_m, 2) / MAX(tarn_span_length_m(span), 1e-9), 0.25);
        TarnStation back = tarn_span_at(span, end % 2 ? 1 - t : t);
        draft_place(draft, copy, back.at[0], back.at[1]);
    }
}

void tarn_network_split(TarnNetwork **network, const TarnSelection *selection)
{
    g_autoptr(GArray) rows = tarn_selection_rows(selection, *network, TARN_POINTS);
    Draft draft = {network};
    for (guint i = 0; i < rows->len; i++)
        if (tarn_point_degree(*network, g_array_index(rows, guint, i)) > 1)
            split_point(&draft, g_array_index(rows, guint, i));
    draft_finish(&draft);
}

/* end leads from a point that stays to one that goes. Returns the end by which that path comes to
 * the next point that stays, or TARN_NONE if it branches or stops before. */
static guint far_side_of_gap(const TarnNetwork *network, const TarnSelection *selection, guint end)
{
    for (end ^= 1;
         tarn_selection_has(selection, network, TARN_POINTS, tarn_end_point(network, end));
         end = tarn_end_partner(network, end) ^ 1)
        if (tarn_point_degree(network, tarn_end_point(network, end)) != 2)
            return TARN_NONE;
    return end;
}

/* Stretches end's segment over the gap, unless that is done from the other side. */
static bool close_gap(Draft *draft, const TarnSelection *selection, guint end)
{
    const TarnNetwork *network = *draft->network;
    guint start = tarn_end_point(network, end);
    if (tarn_selection_has(selection, network, TARN_POINTS, start))
        return false;
    guint far = far_side_of_gap(network, selection, end);
    guint point = far == TARN_NONE || far < end ? start : tarn_end_point(network, far);
    if (point == start || segment_between(network, start, point) != TARN_NONE)
        return false;
    draft_attach(draft, end ^ 1, point);
    draft_set_length(draft, end, 0);
    draft_reset_handle(draft, end ^ 1);
    if (network->points[point].handles != TARN_HANDLES_AUTO)
        draft_aim(draft, end ^ 1, end_bearing_deg(network, far),
                  network->points[point].direction_deg);
    return true;
}

static void delete_point(Draft *draft, const TarnSelection *selection, guint point)
{
    for (guint i = 0; i < tarn_point_degree(*draft->network, point); i++) {
        guint end = tarn_point_end(*draft->network, point, i);
        if (!close_gap(draft, selection, end ^ 1))
            draft_remove(draft, TARN_SEGMENTS, end / 2);
    }
    draft_remove(draft, TARN_POINTS, point);
}

static void delete_if_bare(Draft *draft, const TarnSelection *selection, guint point)
{
    const TarnNetwork *network = *draft->network;
    for (guint i = 0; i < tarn_point_degree(network, point); i++)
        if (!tarn_selection_has(selection, network, TARN_SEGMENTS,
                                tarn_point_end(network, point, i) / 2))
            return;
    draft_remove(draft, TARN_POINTS, point);
}

void tarn_network_delete(TarnNetwork **network, const TarnSelection *selection)
{
    g_autoptr(GArray) points = tarn_selection_rows(selection, *network, TARN_POINTS);
    g_autoptr(GArray) segments = tarn_selection_rows(selection, *network, TARN_SEGMENTS);
    Draft draft = {network};
    for (guint i = 0; i < segments->len; i++) {
        guint segment = g_array_index(segments, guint, i);
        draft_remove(&draft, TARN_SEGMENTS, segment);
        for (guint side = 0; side < 2; side++)
            delete_if_bare(&draft, selection, tarn_end_point(*network, 2 * segment + side));
    }
    for (guint i = 0; i < points->len; i++)
        (segments->len ? delete_if_bare : delete_point)(&draft, selection,
                                                        g_array_index(points, guint, i));
    draft_finish(&draft);
}

void tarn_network_delete_loose(TarnNetwork **network)
{
    Draft draft = {network};
    for (guint i = 0; i < (*network)->segment_count; i++)
        if (tarn_end_point(*network, 2 * i) == TARN_NONE)
            draft_remove(&draft, TARN_SEGMENTS, i);
    draft_finish(&draft);
}
