/* Edits that change a network's shape, but not how it is joined. */
#include "core/network/draft.h"
#include "core/network/drape.h"

static double handle_length_m(const TarnNetwork *network, guint end)
{
    TarnKnot span[2];
    tarn_segment_span(network, end / 2, NULL, span);
    const double *handle = end % 2 ? span[1].before : span[0].after;
    return hypot(handle[0], handle[1]);
}

/* Puts the handles of each path through a point in one line, at one length. */
static void align_handles(Draft *draft, guint point, double direction_deg)
{
    const TarnNetwork *network = *draft->network;
    for (guint i = 0; i < tarn_point_degree(network, point); i++) {
        guint end = tarn_point_end(network, point, i);
        guint partner = tarn_end_partner(network, end);
        if (partner == TARN_NONE)
            continue;
        double own_deg = end_bearing_deg(network, end);
        double kink_deg = remainder(end_bearing_deg(network, partner) + 180 - own_deg, 360);
        bool beside_straight = network->segments[partner / 2].straight;
        draft_aim(draft, end, own_deg + kink_deg / (beside_straight ? 1 : 2), direction_deg);
        if (!beside_straight)
            draft_set_length(draft, end,
                             (handle_length_m(network, end) + handle_length_m(network, partner)) /
                                 2);
    }
}

static void set_handles(Draft *draft, guint point, GVariant *value)
{
    const TarnNetwork *network = *draft->network;
    int handles = tarn_param_choice_index(tarn_network_column(TARN_POINTS, "handles"),
                                          g_variant_get_string(value, NULL));
    if (handles == TARN_HANDLES_AUTO) {
        draft_set(draft, TARN_POINTS, point, "direction_deg", NULL);
        for (guint i = 0; i < tarn_point_degree(network, point); i++)
            draft_reset_handle(draft, tarn_point_end(network, point, i));
    } else {
        double direction_deg = draft_pin(draft, point);
        if (handles == TARN_HANDLES_SYMMETRIC)
            align_handles(draft, point, direction_deg);
    }
}

static void prepare_point(Draft *draft, guint point, const char *key, GVariant *value,
                          const TarnGround *ground)
{
    const TarnNetwork *network = *draft->network;
    if (g_str_equal(key, "handles"))
        set_handles(draft, point, value);
    if (g_str_equal(key, "direction_deg"))
        draft_pin(draft, point);
    if (g_str_equal(key, "height")) {
        const double *at = network->points[point].at;
        bool own = g_str_equal(g_variant_get_string(value, NULL), "own");
        double beneath_m = ground && !own ? tarn_ground_at(ground, at[0], at[1]) : 0;
        draft_set_height(draft, point, own,
                         tarn_point_height_m(network, point, ground) - beneath_m);
    }
}

void tarn_network_set(TarnNetwork **network, const TarnSelection *selection, TarnNetworkTable table,
                      const char *key, GVariant *value, const TarnGround *ground)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);
    g_autoptr(GArray) rows = tarn_selection_rows(selection, *network, table);
    Draft draft = {network};
    for (guint i = 0; i < rows->len; i++) {
        if (table == TARN_POINTS)
            prepare_point(&draft, g_array_index(rows, guint, i), key, held, ground);
        draft_set(&draft, table, g_array_index(rows, guint, i), key, held);
    }
    draft_finish(&draft);
    if (g_str_equal(key, "structure") && !g_str_equal(g_variant_get_string(held, NULL), "ground"))
        tarn_network_even_grade(network, selection, ground);
}

void tarn_network_move(TarnNetwork **network, const TarnSelection *selection, const double by_m[3])
{
    g_autoptr(GArray) rows = tarn_selection_rows(selection, *network, TARN_POINTS);
    Draft draft = {network};
    for (guint i = 0; i < rows->len; i++) {
        guint row = g_array_index(rows, guint, i);
        const TarnPoint *point = &(*network)->points[row];
        if (by_m[0] != 0 || by_m[1] != 0)
            draft_place(&draft, row, point->at[0] + by_m[0], point->at[1] + by_m[1]);
        if (by_m[2] != 0)
            draft_set_number(&draft, TARN_POINTS, row, "z_m", point->z_m + by_m[2]);
    }
    draft_finish(&draft);
}

void tarn_network_middle(const TarnNetwork *network, const TarnSelection *selection,
                         double middle[2])
{
    g_autoptr(GArray) rows = tarn_selection_rows(selection, network, TARN_POINTS);
    middle[0] = middle[1] = 0;
    for (guint i = 0; i < rows->len; i++)
        for (int axis = 0; axis < 2; axis++)
            middle[axis] += network->points[g_array_index(rows, guint, i)].at[axis] / rows->len;
}

static void turn_point(Draft *draft, guint point, double degrees)
{
    double direction_deg = fmod(draft_pin(draft, point) + degrees, 360);
    draft_set_number(draft, TARN_POINTS, point, "direction_deg",
                     direction_deg + (direction_deg < 0 ? 360 : 0));
}

void tarn_network_rotate(TarnNetwork **network, const TarnSelection *selection, double degrees)
{
    g_autoptr(GArray) rows = tarn_selection_rows(selection, *network, TARN_POINTS);
    double middle[2];
    tarn_network_middle(*network, selection, middle);
    double cosine = cos(degrees * G_PI / 180);
    double sine = sin(degrees * G_PI / 180);
    Draft draft = {network};
    for (guint i = 0; i < rows->len; i++) {
        guint row = g_array_index(rows, guint, i);
        const TarnPoint *point = &(*network)->points[row];
        double x = point->at[0] - middle[0];
        double y = point->at[1] - middle[1];
        if (rows->len > 1)
            draft_place(&draft, row, middle[0] + x * cosine + y * sine,
                        middle[1] - x * sine + y * cosine);
        if (rows->len == 1 || point->handles != TARN_HANDLES_AUTO)
            turn_point(&draft, row, degrees);
    }
    draft_finish(&draft);
}

void tarn_network_pull(TarnNetwork **network, guint end, const double tip[2], bool alone)
{
    const TarnNetwork *old = *network;
    guint row = tarn_end_point(old, end);
    const TarnPoint *point = &old->points[row];
    double handle[] = {tip[0] - point->at[0], tip[1] - point->at[1]};
    double length_m = MAX(hypot(handle[0], handle[1]), 0.01);
    double was_deg = end_bearing_deg(old, end);
    Draft draft = {network};
    double direction_deg = draft_pin(&draft, row);
    if (alone || point->handles == TARN_HANDLES_FREE) {
        draft_set_text(&draft, TARN_POINTS, row, "handles", "free");
        draft_aim(&draft, end, tarn_bearing_deg(handle), direction_deg);
    } else {
        draft_aim(&draft, end, was_deg, direction_deg); /* it may have been straight */
        turn_point(&draft, row, tarn_bearing_deg(handle) - was_deg);
        for (guint i = 0; i < tarn_point_degree(old, row); i++) {
            guint other = tarn_point_end(old, row, i);
            if (fabs(remainder(end_bearing_deg(old, other) - was_deg, 360)) > 179)
                draft_set_length(&draft, other, length_m);
        }
    }
    draft_set_length(&draft, end, length_m);
    draft_set(&draft, TARN_SEGMENTS, end / 2, "straight", NULL);
    draft_finish(&draft);
}

/* The end by which a selected run goes on from this one's point, if that has no branch. */
static guint run_beyond(const TarnNetwork *network, const TarnSelection *selection, guint end)
{
    if (tarn_point_degree(network, tarn_end_point(network, end)) != 2)
        return TARN_NONE;
    guint next = tarn_end_partner(network, end);
    return tarn_selection_has(selection, network, TARN_SEGMENTS, next / 2) ? next : TARN_NONE;
}

static void grade_run(Draft *draft, const TarnSelection *selection, guint first,
                      const TarnGround *ground)
{
    const TarnNetwork *network = *draft->network;
    g_autoptr(GArray) distances = g_array_new(FALSE, FALSE, sizeof(double));
    double length_m = 0;
    guint last = first;
    for (guint end = first; end != TARN_NONE; end = run_beyond(network, selection, last)) {
        TarnKnot span[2];
        tarn_segment_span(network, end / 2, NULL, span);
        length_m += tarn_span_length_m(span);
        g_array_append_val(distances, length_m);
        last = end ^ 1;
    }
    if (last < first || length_m <= 0) /* it is graded from its other end */
        return;
    double start_m = tarn_point_height_m(network, tarn_end_point(network, first), ground);
    double rise_m = tarn_point_height_m(network, tarn_end_point(network, last), ground) - start_m;
    guint end = first;
    for (guint i = 0; i + 1 < distances->len; i++) {
        end = run_beyond(network, selection, end ^ 1);
        draft_set_height(draft, tarn_end_point(network, end), true,
                         start_m + rise_m * g_array_index(distances, double, i) / length_m);
    }
}

void tarn_network_even_grade(TarnNetwork **network, const TarnSelection *selection,
                             const TarnGround *ground)
{
    g_autoptr(GArray) rows = tarn_selection_rows(selection, *network, TARN_SEGMENTS);
    Draft draft = {network};
    for (guint i = 0; i < 2 * rows->len; i++) {
        guint end = 2 * g_array_index(rows, guint, i / 2) + i % 2;
        if (run_beyond(*network, selection, end) == TARN_NONE)
            grade_run(&draft, selection, end, ground);
    }
    draft_finish(&draft);
}

void tarn_network_reverse(TarnNetwork **network, const TarnSelection *selection)
{
    g_autoptr(TarnNetwork) old = tarn_network_ref(*network);
    g_autoptr(GArray) rows = tarn_selection_rows(selection, old, TARN_SEGMENTS);
    Draft draft = {network};
    for (guint i = 0; i < 2 * rows->len; i++) {
        guint end = 2 * g_array_index(rows, guint, i / 2) + i % 2;
        const TarnPoint *point = &old->points[tarn_end_point(old, end)];
        draft_attach(&draft, end ^ 1, tarn_end_point(old, end));
        draft_reset_handle(&draft, end ^ 1);
        draft_set_length(&draft, end ^ 1, old->segments[end / 2].handle_m[end % 2]);
        if (point->handles != TARN_HANDLES_AUTO)
            draft_aim(&draft, end ^ 1, end_bearing_deg(old, end), point->direction_deg);
    }
    draft_finish(&draft);

    /* Where an automatic point has turned round, the same side must stay low. */
    for (guint i = 0; i < 2 * rows->len; i++) {
        guint point = tarn_end_point(old, 2 * g_array_index(rows, guint, i / 2) + i % 2);
        double turn_deg =
            tarn_point_direction_deg(*network, point) - tarn_point_direction_deg(old, point);
        if (fabs(remainder(turn_deg, 360)) > 90)
            draft_set_number(&draft, TARN_POINTS, point, "bank_deg", -old->points[point].bank_deg);
    }
    draft_finish(&draft);
}
