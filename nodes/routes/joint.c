#include "nodes/routes/joint.h"

#include "nodes/routes/align.h"
#include "nodes/routes/travel.h"

#include <stdlib.h>

enum { HEADINGS = 36, SPECIAL = 7, MOST_TRIES = 8 };

/* What an arm has left from each of its points on. */
typedef struct {
    double along_m, cost, climb_m;
} Rest;

typedef struct {
    TarnLand land; /* with closer points, if the arm is short */
    const TarnArm *arm;
    Rest *rests;
} Side;

/* A short straight from the waypoint, then a link to one of the arm's points. */
typedef struct {
    double cost;
    TarnPose start; /* of the link */
    TarnArcLink link;
    guint point;
} Turn;

typedef struct {
    double cost;
    Turn turns[2];
} Choice;

double tarn_arm_reach_m(const TarnLand *land)
{
    return 250 + 8 * MAX(land->rules.min_radius_m, land->bend_m);
}

static Side side_of(const TarnLand *land, const TarnArm *arm)
{
    const GArray *line = arm->line;
    Side side = {*land, arm, g_new0(Rest, line->len)};
    double length_m = tarn_line_length_m(line);
    side.land.spacing_m = CLAMP(length_m / 6, land->spacing_m / 8, land->spacing_m);
    side.rests[line->len - 1].along_m = length_m;
    for (guint i = line->len - 1; i > 0; i--) {
        const TarnLinePoint *p = tarn_line_at(line, i);
        TarnSpot spot = tarn_land_spot(land, p->x, p->y);
        double run_m = tarn_apart_m(p - 1, p);
        double curvature = tarn_line_curvature(line, i);
        double rate = tarn_land_rate(land, &spot, p->z) + tarn_land_turn_rate(land, curvature) +
                      tarn_land_grade_rate(land, (p->z - p[-1].z) / run_m);
        side.rests[i - 1] =
            (Rest){side.rests[i].along_m - run_m, side.rests[i].cost + run_m * rate,
                   side.rests[i].climb_m + run_m * land->fit_grade * tarn_easing(curvature)};
    }
    return side;
}

static void weigh(const Side *side, Turn turn, Turn *best)
{
    const TarnLand *land = &side->land;
    const GArray *line = side->arm->line;
    const Rest *rest = &side->rests[turn.point];
    if (tarn_link_length_m(&turn.link) * 0.1 + rest->cost > best->cost ||
        (isfinite(best->cost) &&
         tarn_link_length_m(&turn.link) > 2 * rest->along_m + 7 / land->search_curvature))
        return;
    double z = tarn_line_at(line, 0)->z;
    TarnTravel travel = tarn_travel_from(turn.start, z);
    TarnSpot spot = {0};
    double sample_m = MAX(2 * land->spacing_m, tarn_link_length_m(&turn.link) / 40);
    if (tarn_travel_link(land, &travel, &turn.link, sample_m, &spot) ||
        travel.climb_m * 1.02 + rest->climb_m < fabs(tarn_line_end(line)->z - z))
        return;
    spot.slope = 0;
    turn.cost =
        travel.cost + rest->cost +
        2 * tarn_recovery_cost(land, &spot,
                               tarn_travel_miss_m(&travel, tarn_line_at(line, turn.point)->z));
    if (turn.cost < best->cost)
        *best = turn;
}

static void try_point(const Side *side, TarnPose start, guint point, Turn *best)
{
    static const double eased[] = {1, 0.4, 0.12};
    const GArray *line = side->arm->line;
    const TarnLinePoint *p = tarn_line_at(line, point);
    for (guint i = 0; i < G_N_ELEMENTS(eased); i++) {
        double curvature = side->land.search_curvature * eased[i];
        TarnArcLink links[TARN_MAX_LINKS];
        int count;
        if (point + 1 == line->len) {
            count = tarn_links_to_place(start, p->x, p->y, curvature, links);
        } else {
            TarnPose to = {p->x, p->y, tarn_bearing(point + 2 == line->len ? p : p - 1, p + 1)};
            count = tarn_links_to_pose(start, to, curvature, links);
        }
        for (int k = 0; k < count; k++)
            weigh(side, (Turn){0, start, links[k], point}, best);
    }
}

static Turn best_turn(const Side *side, double heading)
{
    const GArray *line = side->arm->line;
    const TarnLinePoint *waypoint = tarn_line_at(line, 0);
    TarnPose start =
        tarn_pose_after((TarnPose){waypoint->x, waypoint->y, heading}, 0, side->land.spacing_m);
    Turn best = {INFINITY};
    if (side->arm->loose)
        try_point(side, start, line->len - 1, &best);
    for (guint point = line->len - 2; point >= MIN(4, line->len - 2) && point > 0;
         point = point * 3 / 4)
        try_point(side, start, point, &best);
    return best;
}

static GArray *line_of(const Side *side, const Turn *turn)
{
    const GArray *old = side->arm->line;
    GArray *line = tarn_line_new();
    tarn_line_add_part(line, old, 0, 0);
    tarn_line_add_arcs(line, turn->start, turn->link.arcs, 3, side->land.spacing_m);
    g_array_set_size(line, line->len - 1);
    tarn_line_add_part(line, old, turn->point, old->len - 1);
    return line;
}

/* other, which may be NULL, is the opposite arm, with its heights. */
static GArray *aligned(const Side *side, const Turn *turn, const GArray *other)
{
    TarnLand land = side->land;
    guint first = 0;
    while (other && first + 1 < other->len &&
           tarn_apart_m(tarn_line_at(other, 0), tarn_line_at(other, first)) < 2 * land.clear_m + 12)
        first++;
    g_autoptr(TarnTraffic) traffic = NULL;
    if (other && first + 1 < other->len) {
        g_autoptr(GArray) far = tarn_line_new();
        tarn_line_add_part(far, other, first, other->len - 1);
        land.arm = traffic = tarn_traffic_of_line(far, land.rules.width_m, land.clear_m + 12);
    }
    g_autoptr(GArray) line = line_of(side, turn);
    return tarn_align(&land, line,
                      (TarnEnds){{2, side->arm->loose ? 1 : 2}, .sloping_start = true});
}

/* The length over which the two arms would run into themselves or each other. */
static double overlap_m(const Side sides[2], const Choice *choice)
{
    const TarnLand *land = &sides[0].land;
    g_autoptr(GArray) whole = tarn_line_new();
    for (int i = 0; i < 2; i++) {
        g_autoptr(GArray) line = line_of(&sides[i], &choice->turns[i]);
        tarn_line_add_part(whole, line, i ? 1 : line->len - 1, i ? line->len - 1 : 0);
    }
    double spacing_m = MIN(land->spacing_m, sides[1].land.spacing_m);
    g_autoptr(TarnTraffic) own =
        tarn_traffic_of_line(whole, land->rules.width_m, land->clear_m + 2);
    double length_m = 0;
    for (guint i = 0; i < whole->len; i++) {
        const TarnLinePoint *p = tarn_line_at(whole, i);
        if (isfinite(
                tarn_traffic_near_own(own, p->x, p->y, i, 4 * land->clear_m / spacing_m).away_m))
            length_m += spacing_m;
    }
    return length_m;
}

static int by_cost(const void *a, const void *b)
{
    double difference = ((const Choice *)a)->cost - ((const Choice *)b)->cost;
    return (difference > 0) - (difference < 0);
}

/* The heading at b of the circle through three points, which long, gentle bends need exactly. */
static double circle_heading(const TarnLinePoint *a, const TarnLinePoint *b, const TarnLinePoint *c)
{
    return tarn_bearing(a, b) + tarn_bearing(b, c) - tarn_bearing(a, c);
}

static int list_choices(const Side sides[2], Choice *choices)
{
    const GArray *back = sides[0].arm->line;
    const GArray *on = sides[1].arm->line;
    const TarnLinePoint *waypoint = tarn_line_at(on, 0);
    double arrival = tarn_bearing(tarn_line_at(back, 1), waypoint);
    double departure = tarn_bearing(waypoint, tarn_line_at(on, 1));
    /* The last four are for a waypoint on the world's edge. */
    const double special[SPECIAL] = {
        circle_heading(tarn_line_end(back), waypoint, tarn_line_end(on)),
        arrival,
        departure,
        0,
        G_PI / 2,
        G_PI,
        -G_PI / 2};
    double middle = arrival + remainder(departure - arrival, 2 * G_PI) / 2;
    int count = 0;
    for (int i = 0; i < HEADINGS + SPECIAL; i++) {
        double heading = i < HEADINGS ? middle + 2 * G_PI * i / HEADINGS : special[i - HEADINGS];
        Choice choice = {0, {best_turn(&sides[0], heading + G_PI), best_turn(&sides[1], heading)}};
        choice.cost = choice.turns[0].cost + choice.turns[1].cost;
        if (isinf(choice.cost))
            continue;
        choice.cost += 200 * overlap_m(sides, &choice);
        choices[count++] = choice;
    }
    qsort(choices, (size_t)count, sizeof(Choice), by_cost);
    return count;
}

bool tarn_join_arms(const TarnLand *land, const TarnArm arms[2], GArray *lines[2])
{
    Side sides[2] = {side_of(land, &arms[0]), side_of(land, &arms[1])};
    Choice choices[HEADINGS + SPECIAL];
    int count = list_choices(sides, choices);
    lines[0] = lines[1] = NULL;
    for (int i = 0; i < MIN(count, MOST_TRIES) && !lines[1]; i++) {
        lines[0] = aligned(&sides[0], &choices[i].turns[0], NULL);
        lines[1] = lines[0] ? aligned(&sides[1], &choices[i].turns[1], lines[0]) : NULL;
        if (!lines[1])
            g_clear_pointer(&lines[0], g_array_unref);
    }
    g_free(sides[0].rests);
    g_free(sides[1].rests);
    return lines[1] != NULL;
}

GArray *tarn_turn_arm(const TarnLand *land, const TarnArm *arm, double heading)
{
    Side side = side_of(land, arm);
    Turn turns[2] = {best_turn(&side, heading), best_turn(&side, heading + G_PI)};
    const Turn *turn = &turns[turns[1].cost < turns[0].cost];
    GArray *line = isfinite(turn->cost) ? aligned(&side, turn, NULL) : NULL;
    g_free(side.rests);
    return line;
}
