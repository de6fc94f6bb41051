/* Gauss-Newton steps that move each point sideways, in turn with fitting the heights. They lower
 * the route's cost and the change of its curvature, which eases bends in and out as clothoids do.
 */
#include "nodes/routes/align.h"

#include <string.h>

enum { BAND = 4, ROUNDS = 12, LIMIT_ROUNDS = 8 };

/* A row of the normal equations: from the diagonal rightward, and the right-hand side. */
typedef struct {
    double band[BAND], side;
} Row;

typedef struct {
    double normal[2]; /* to the left */
    double curvature;
    double change[3]; /* of that, as the point before, itself and the next move left */
    double run_m;
    bool at_limit;
} Joint;

typedef struct {
    const TarnLand *land;
    const guint *kept;
    GArray *line;
    guint count;
    Joint *joints;
    Row *rows;
    double stride_m; /* about the farthest that the land may push a point */
    double trust;    /* the share of a step that is taken */
    double stretch;  /* how much length is worth, where it is needed for the climb */
} Step;

/* Adds weight × (value + factors · moves)², for the moves from first on. */
static void add_square(Row *rows, guint first, const double *factors, guint count, double value,
                       double weight)
{
    for (guint i = 0; i < count; i++) {
        rows[first + i].side -= weight * factors[i] * value;
        for (guint k = i; k < count; k++)
            rows[first + i].band[k - i] += weight * factors[i] * factors[k];
    }
}

/* Gaussian elimination. Leaves the moves in the sides; points outside first to end do not move. */
static void solve(Row *rows, guint count, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        for (guint k = 1; k < BAND && i + k < end; k++) {
            double factor = rows[i].band[k] / rows[i].band[0];
            for (guint j = k; j < BAND; j++)
                rows[i + k].band[j - k] -= factor * rows[i].band[j];
            rows[i + k].side -= factor * rows[i].side;
        }
    for (guint i = count; i-- > 0;) {
        for (guint k = 1; k < BAND && i + k < end; k++)
            rows[i].side -= rows[i].band[k] * rows[i + k].side;
        rows[i].side = i >= first && i < end ? rows[i].side / rows[i].band[0] : 0;
    }
}

static void measure(Step *step)
{
    for (guint i = 1; i + 1 < step->count; i++) {
        const TarnLinePoint *p = tarn_line_at(step->line, i);
        double a = tarn_apart_m(p - 1, p);
        double b = tarn_apart_m(p, p + 1);
        double chord_m = tarn_apart_m(p - 1, p + 1);
        double curvature = tarn_line_curvature(step->line, i);
        double scale = 2 / (a + b);
        step->joints[i] =
            (Joint){{(p[-1].y - p[1].y) / chord_m, (p[1].x - p[-1].x) / chord_m},
                    curvature,
                    {scale / a, curvature * curvature - scale / a - scale / b, scale / b},
                    (a + b) / 2};
    }
}

static void add_shape(Step *step, guint i)
{
    const TarnLand *land = step->land;
    const Joint *joint = &step->joints[i];
    const TarnLinePoint *p = tarn_line_at(step->line, i);
    double bend = land->bend_m * land->bend_m * joint->run_m;
    /* A parabola stands in for the part of the cost that is not one. */
    double tightness = MAX(fabs(joint->curvature) * land->bend_m, 0.1);
    add_square(step->rows, i - 1, joint->change, 3, joint->curvature,
               bend * (1 + TARN_TURN_RATE / (2 * tightness)));
    step->rows[i].side += bend * pow(joint->curvature, 3) / 2;

    bool climbing = fabs(p[1].z - p[-1].z) >
                    1.8 * joint->run_m * land->fit_grade * tarn_easing(joint->curvature);
    double length_rate = climbing ? -step->stretch : 1;
    step->rows[i].side += length_rate * joint->curvature * joint->run_m / 2;
    add_square(step->rows, i, (const double[]){-1, 1}, 2, 0, 0.5 / joint->run_m);
    if (i + 2 == step->count)
        return;
    const double *next = joint[1].change;
    const double factors[] = {-joint->change[0], next[0] - joint->change[1],
                              next[1] - joint->change[2], next[2]};
    double easing = MAX(0.6 * land->rules.min_radius_m, 0.25 * land->bend_m) / joint->run_m;
    add_square(step->rows, i - 1, factors, 4, joint[1].curvature - joint->curvature,
               bend * MAX(easing * easing, 1));
}

static void add_land(Step *step, guint i, const TarnTraffic *own)
{
    const TarnLand *land = step->land;
    const Joint *joint = &step->joints[i];
    const TarnLinePoint *p = tarn_line_at(step->line, i);
    double off_m = step->stride_m / 2;
    double own_m = land->clear_m + 6;
    TarnSpot spots[2];
    double rates[2];
    for (int side = 0; side < 2; side++) {
        double x = p->x + joint->normal[0] * (side ? off_m : -off_m);
        double y = p->y + joint->normal[1] * (side ? off_m : -off_m);
        spots[side] = tarn_land_spot(land, x, y);
        spots[side].slope = spots[0].slope; /* it jumps from cell to cell */
        spots[side].crossing = false;
        double away_m = tarn_traffic_near_own(own, x, y, i, own_m * 2.5 / land->spacing_m).away_m;
        double outside_m = -MIN(MIN(x, land->size_m[0] - x), MIN(y, land->size_m[1] - y));
        rates[side] = tarn_land_rate(land, &spots[side], p->z) +
                      pow(MAX(own_m - away_m, 0), 2) / 2 + 10 * MAX(outside_m + 1, 0);
    }
    double push = (rates[1] - rates[0]) / (2 * off_m);
    double tilt = (spots[1].ground - spots[0].ground) / (2 * off_m);
    /* A move that is large beside a bend's radius is not straight, as this takes it to be. */
    double stiffness = tarn_land_turn_rate(land, joint->curvature) * pow(joint->curvature, 2) +
                       0.1 * land->rules.earthworks_cost * tilt * tilt +
                       (fabs(push) + 0.02) / step->stride_m;
    step->rows[i].band[0] += joint->run_m * stiffness / 2;
    step->rows[i].side -= joint->run_m * push / 2;
}

/* Holds at the limit each bend that the moves would take past it. False if there is no new one. */
static bool hold_bends(Step *step, const Row *moves)
{
    const TarnLand *land = step->land;
    double limit = 0.965 * land->fit_curvature;
    double weight = 3000 * pow(land->rules.min_radius_m, 3) + 1000 * pow(land->bend_m, 2);
    bool any = false;
    for (guint i = 1; i + 1 < step->count; i++) {
        Joint *joint = &step->joints[i];
        double curvature = joint->curvature;
        for (guint k = 0; k < 3; k++)
            curvature += joint->change[k] * moves[i - 1 + k].side;
        if (joint->at_limit || fabs(curvature) <= limit)
            continue;
        joint->at_limit = any = true;
        add_square(step->rows, i - 1, joint->change, 3,
                   joint->curvature - copysign(0.99 * limit, curvature), weight * joint->run_m);
    }
    return any;
}

static void move_sideways(Step step)
{
    g_autofree Joint *joints = step.joints = g_new0(Joint, step.count);
    g_autofree Row *rows = step.rows = g_new0(Row, step.count);
    g_autofree Row *moves = g_new0(Row, step.count);
    g_autoptr(TarnTraffic) own =
        tarn_traffic_of_line(step.line, step.land->rules.width_m, step.land->clear_m + 6);
    measure(&step);
    for (guint i = 1; i + 1 < step.count; i++) {
        add_shape(&step, i);
        add_land(&step, i, own);
    }
    int round = 0;
    do {
        memcpy(moves, rows, step.count * sizeof(Row));
        solve(moves, step.count, step.kept[0], step.count - step.kept[1]);
    } while (++round < LIMIT_ROUNDS && hold_bends(&step, moves));
    double share = step.trust;
    for (guint i = 1; i + 1 < step.count; i++)
        share = MIN(share, 0.35 / (fabs(moves[i].side * joints[i].curvature) + 1e-9));
    for (guint i = 1; i + 1 < step.count; i++) {
        tarn_line_at(step.line, i)->x += joints[i].normal[0] * moves[i].side * share;
        tarn_line_at(step.line, i)->y += joints[i].normal[1] * moves[i].side * share;
    }
}

static bool keeps_plan(const TarnLand *land, const GArray *line)
{
    for (guint i = 1; i + 1 < line->len; i++)
        if (!(fabs(tarn_line_curvature(line, i)) <= land->fit_curvature) ||
            !tarn_land_holds(land, tarn_line_at(line, i)->x, tarn_line_at(line, i)->y))
            return false;
    return true;
}

GArray *tarn_align(const TarnLand *land, const GArray *line, TarnEnds ends)
{
    g_autoptr(GArray) current = tarn_line_new();
    tarn_line_add_part(current, line, 0, line->len - 1);
    double cost = tarn_fit_profile(land, current, ends);
    if (isinf(cost))
        return NULL;
    GArray *best = keeps_plan(land, current) ? g_array_ref(current) : NULL;
    /* Any smoothed line is better than arcs, but need not be better than a straight. */
    bool straight =
        tarn_line_length_m(line) < tarn_apart_m(tarn_line_at(line, 0), tarn_line_end(line)) + 1e-6;
    double best_cost = straight ? cost : INFINITY;
    Step step = {land, ends.kept, .stride_m = MAX(3, 0.08 * land->rules.min_radius_m), .trust = 1};
    for (int round = 0; round < ROUNDS && tarn_land_goes_on(land); round++) {
        g_autoptr(GArray) moved = tarn_line_respaced(current, ends.kept, land->spacing_m);
        step.line = moved;
        step.count = moved->len;
        move_sideways(step);
        double moved_cost = tarn_fit_profile(land, moved, ends);
        step.stride_m *= 0.92;
        if (isinf(moved_cost))
            step.stretch = 2 * step.stretch + 0.5;
        if (moved_cost > 1.25 * cost) {
            step.trust *= 0.6;
            continue;
        }
        cost = moved_cost;
        g_array_unref(current);
        current = g_steal_pointer(&moved);
        if (cost < best_cost && keeps_plan(land, current)) {
            g_clear_pointer(&best, g_array_unref);
            best = g_array_ref(current);
            best_cost = cost;
        }
    }
    return best;
}
