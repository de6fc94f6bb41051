/* The grade and the headroom both bound a difference of two heights, so relaxing them in turn finds
 * the nearest heights above or below that keep them all, or shows that none do (Bellman 1958). */
#include "nodes/routes/crossings.h"

#include "nodes/routes/profile.h"

enum { MOST_PASSES = 60, ROUNDING_POINTS = 5 };

#define LEAST_HEADROOM_M 5.0
#define LEVEL_GRADE 0.02 /* of a crossroads */

/* A point, and the nearest on another stretch. */
typedef struct {
    guint early, late;
} Pair;

/* Two stretches that overlap. */
typedef struct {
    guint early[2], late[2];
    GArray *pairs;
    double nearest_m;
} Meeting;

/* One point lies at least so far above another. */
typedef struct {
    guint upper, lower;
    double gap_m;
} Bound;

typedef struct {
    const TarnLand *land;
    GArray *line;
    guint count;
    TarnSpot *spots;
    double *climbs; /* the most from the point before */
    bool *pinned;
    GArray *bounds;
} Heights;

static void clear_meeting(void *meeting)
{
    g_array_unref(((Meeting *)meeting)->pairs);
}

static bool adjoins(const guint stretch[2], guint point)
{
    return point + 3 >= stretch[0] && point <= stretch[1] + 3;
}

static void add_pair(GArray *meetings, Pair pair, double apart_m)
{
    Meeting *meeting = NULL;
    for (guint i = 0; i < meetings->len && !meeting; i++) {
        Meeting *known = &g_array_index(meetings, Meeting, i);
        if (adjoins(known->early, pair.early) && adjoins(known->late, pair.late))
            meeting = known;
    }
    if (!meeting) {
        Meeting first = {{pair.early, pair.early},
                         {pair.late, pair.late},
                         g_array_new(FALSE, FALSE, sizeof(Pair)),
                         apart_m};
        g_array_append_val(meetings, first);
        meeting = &g_array_index(meetings, Meeting, meetings->len - 1);
    }
    meeting->early[1] = pair.early;
    meeting->late[0] = MIN(meeting->late[0], pair.late);
    meeting->late[1] = MAX(meeting->late[1], pair.late);
    meeting->nearest_m = MIN(meeting->nearest_m, apart_m);
    g_array_append_val(meeting->pairs, pair);
}

static GArray *find_meetings(const TarnLand *land, const GArray *line)
{
    GArray *meetings = g_array_new(FALSE, FALSE, sizeof(Meeting));
    g_array_set_clear_func(meetings, clear_meeting);
    g_autofree double *along_m = g_new0(double, line->len);
    double longest_m = 0;
    for (guint i = 1; i < line->len; i++) {
        double run_m = tarn_apart_m(tarn_line_at(line, i - 1), tarn_line_at(line, i));
        along_m[i] = along_m[i - 1] + run_m;
        longest_m = MAX(longest_m, run_m);
    }
    double reach_m = tarn_norm(1.5 * land->rules.width_m + 2, longest_m);
    double hairpin_m = 3 * reach_m; /* points nearer than this along the line are one stretch */
    double ring_m = tarn_apart_m(tarn_line_at(line, 0), tarn_line_end(line)) == 0
                        ? along_m[line->len - 1]
                        : INFINITY;
    for (guint i = 0; i < line->len; i++)
        for (guint k = i + 1; k < line->len; k++) {
            double apart_m = tarn_apart_m(tarn_line_at(line, i), tarn_line_at(line, k));
            double between_m = along_m[k] - along_m[i];
            if (apart_m >= reach_m)
                k += (guint)((apart_m - reach_m) / longest_m);
            else if (MIN(between_m, ring_m - between_m) > hairpin_m)
                add_pair(meetings, (Pair){i, k}, apart_m);
        }
    /* Stretches that only pass close by each keep their own bed. */
    for (guint i = meetings->len; i-- > 0;)
        if (g_array_index(meetings, Meeting, i).nearest_m >
            tarn_norm(land->rules.width_m + 1, 0.71 * longest_m))
            g_array_remove_index(meetings, i);
    return meetings;
}

static bool push(double *z, double limit, double sign)
{
    bool moves = sign * (limit - *z) > 1e-9;
    *z = moves ? limit : *z;
    return moves;
}

/* Moves heights only up, or with a sign of -1 only down, until they keep every bound. */
static bool relax(const Heights *heights, double *z, double sign)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        for (guint i = 1; i < heights->count; i++)
            push(&z[i], z[i - 1] - sign * heights->climbs[i], sign);
        for (guint i = heights->count - 1; i > 0; i--)
            push(&z[i - 1], z[i] - sign * heights->climbs[i], sign);
        bool moved = false;
        for (guint i = 0; i < heights->bounds->len; i++) {
            const Bound *bound = &g_array_index(heights->bounds, Bound, i);
            moved |= sign > 0 ? push(&z[bound->upper], z[bound->lower] + bound->gap_m, sign)
                              : push(&z[bound->lower], z[bound->upper] - bound->gap_m, sign);
        }
        if (!moved)
            return true;
    }
    return false;
}

/* The line's heights, raised or lowered wherever the pinned points let that do. NULL if no heights
 * keep the bounds. */
static double *shifted(const Heights *heights, double sign)
{
    g_autofree double *z = g_new0(double, heights->count);
    for (guint i = 0; i < heights->count; i++)
        z[i] = tarn_line_at(heights->line, i)->z + (heights->pinned[i] ? 0 : sign * 1000);
    if (!relax(heights, z, -sign))
        return NULL;
    for (guint i = 0; i < heights->count; i++) {
        double now = tarn_line_at(heights->line, i)->z;
        if (heights->pinned[i] && fabs(z[i] - now) > 1e-6)
            return NULL;
        z[i] = sign > 0 ? MIN(z[i], now) : MAX(z[i], now);
    }
    return relax(heights, z, sign) ? g_steal_pointer(&z) : NULL;
}

typedef struct {
    double cost;
    double *z;
    GArray *bounds;
    int side; /* 1 if the early stretch is the upper, -1 if the late one is, and 0 on the level */
} Choice;

static void add_bounds(const Heights *heights, const Meeting *meeting, int side, double gap_m)
{
    for (guint i = 0; i < meeting->pairs->len; i++) {
        Pair pair = g_array_index(meeting->pairs, Pair, i);
        double apart_m = tarn_apart_m(tarn_line_at(heights->line, pair.early),
                                      tarn_line_at(heights->line, pair.late));
        double least_m = side ? gap_m : -LEVEL_GRADE * apart_m;
        if (side >= 0)
            g_array_append_val(heights->bounds, ((Bound){pair.early, pair.late, least_m}));
        if (side <= 0)
            g_array_append_val(heights->bounds, ((Bound){pair.late, pair.early, least_m}));
    }
}

/* Tries raising, lowering, and half of each. */
static void try_side(Heights heights, const Meeting *meeting, int side, double gap_m, Choice *best)
{
    g_autoptr(GArray) bounds = heights.bounds = g_array_copy(heights.bounds);
    add_bounds(&heights, meeting, side, gap_m);
    g_autofree double *raised = shifted(&heights, 1);
    g_autofree double *lowered = raised ? shifted(&heights, -1) : NULL;
    for (int halves = 0; lowered && halves <= 2; halves++) {
        g_autofree double *z = g_new(double, heights.count);
        double cost = 0;
        for (guint i = 0; i < heights.count; i++) {
            z[i] = raised[i] + (lowered[i] - raised[i]) * halves / 2;
            cost += tarn_land_rate(heights.land, &heights.spots[i], z[i]);
        }
        if (cost >= best->cost)
            continue;
        g_free(best->z);
        g_clear_pointer(&best->bounds, g_array_unref);
        *best = (Choice){cost, g_steal_pointer(&z), g_array_ref(bounds), side};
    }
}

/* A route that ends on itself makes a junction there. */
static bool prefers_level(const Heights *heights, const Meeting *meeting)
{
    const TarnRouteRules *rules = &heights->land->rules;
    return meeting->early[0] == 0 || meeting->late[1] + 1 == heights->count ||
           MAX(rules->max_bridge_m, rules->max_tunnel_m) == 0;
}

static Choice choose(const Heights *heights, const Meeting *meeting)
{
    Choice best = {INFINITY};
    if (prefers_level(heights, meeting))
        try_side(*heights, meeting, 0, 0, &best);
    /* Rounding the crest and the dip takes some of the headroom back. */
    double rounding_m = 1.5 * heights->land->fit_grade * heights->land->spacing_m;
    const double gaps_m[] = {TARN_HEADROOM_M, LEAST_HEADROOM_M + rounding_m};
    for (guint i = 0; i < G_N_ELEMENTS(gaps_m) && !best.z; i++)
        for (int side = -1; side <= 1; side += 2)
            try_side(*heights, meeting, side, MAX(gaps_m[i], gaps_m[1]), &best);
    if (!best.z)
        try_side(*heights, meeting, 0, 0, &best);
    return best;
}

static void settle(Heights *heights, const Meeting *meeting, GArray *flyovers)
{
    Choice choice = choose(heights, meeting);
    if (!choice.z)
        return;
    for (guint i = 0; i < heights->count; i++)
        if (!heights->pinned[i])
            tarn_line_at(heights->line, i)->z = choice.z[i];
    g_free(choice.z);
    g_array_unref(heights->bounds);
    heights->bounds = choice.bounds;
    const guint *upper = choice.side > 0 ? meeting->early : meeting->late;
    const guint *lower = choice.side > 0 ? meeting->late : meeting->early;
    if (choice.side)
        g_array_append_val(flyovers, ((TarnFlyover){{upper[0], upper[1]}, {lower[0], lower[1]}}));
}

GArray *tarn_settle_crossings(const TarnLand *land, GArray *line, const GArray *pinned)
{
    GArray *flyovers = g_array_new(FALSE, FALSE, sizeof(TarnFlyover));
    g_autoptr(GArray) meetings = find_meetings(land, line);
    if (!meetings->len)
        return flyovers;
    g_autofree TarnSpot *spots = g_new(TarnSpot, line->len);
    g_autofree double *climbs = g_new0(double, line->len);
    g_autofree bool *fixed = g_new(bool, line->len);
    for (guint i = 0; i < line->len; i++) {
        const TarnLinePoint *p = tarn_line_at(line, i);
        spots[i] = tarn_land_spot(land, p->x, p->y);
        climbs[i] = i ? MAX(tarn_climb_allowed_m(land, line, i), fabs(p->z - p[-1].z)) : 0;
        fixed[i] = i == 0 || i + 1 == line->len || spots[i].crossing;
    }
    for (guint i = 0; i < pinned->len; i++)
        fixed[g_array_index(pinned, guint, i)] = true;
    Heights heights = {
        land, line, line->len, spots, climbs, fixed, g_array_new(FALSE, FALSE, sizeof(Bound))};
    for (guint i = 0; i < meetings->len; i++)
        settle(&heights, &g_array_index(meetings, Meeting, i), flyovers);
    g_array_unref(heights.bounds);
    tarn_round_profile(land, line, pinned, ROUNDING_POINTS * land->spacing_m);
    return flyovers;
}
