#include "core/geometry/bezier.h"

#include <string.h>

static bool is_zero(const double vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

void tarn_span_controls(const TarnKnot *span, double controls[4][3])
{
    bool straight = is_zero(span[0].after) && is_zero(span[1].before);
    for (int axis = 0; axis < 3; axis++) {
        double third = (span[1].at[axis] - span[0].at[axis]) / 3;
        controls[0][axis] = span[0].at[axis];
        controls[1][axis] = span[0].at[axis] + (straight ? third : span[0].after[axis]);
        controls[2][axis] = span[1].at[axis] + (straight ? -third : span[1].before[axis]);
        controls[3][axis] = span[1].at[axis];
    }
}

typedef struct {
    double at[3], speed[3], turn[3]; /* the curve and its two derivatives */
} Motion;

static Motion motion_at(double c[4][3], double t)
{
    Motion motion;
    double s = 1 - t;
    for (int axis = 0; axis < 3; axis++) {
        double a = c[1][axis] - c[0][axis];
        double b = c[2][axis] - c[1][axis];
        double d = c[3][axis] - c[2][axis];
        motion.at[axis] = t == 1
                              ? c[3][axis]
                              : c[0][axis] + t * (3 * a + t * (3 * (b - a) + t * (d - 2 * b + a)));
        motion.speed[axis] = 3 * (s * s * a + 2 * s * t * b + t * t * d);
        motion.turn[axis] = 6 * (s * (b - a) + t * (d - b));
    }
    return motion;
}

static float between(float a, float b, double t)
{
    return (float)(a + (b - a) * t);
}

TarnStation tarn_span_at(const TarnKnot *span, double t)
{
    double controls[4][3];
    tarn_span_controls(span, controls);
    Motion motion = motion_at(controls, t);
    TarnStation station = {.width_m = between(span[0].width_m, span[1].width_m, t),
                           .bank_deg = between(span[0].bank_deg, span[1].bank_deg, t),
                           .falloff_m = between(span[0].falloff_m, span[1].falloff_m, t),
                           .t = t};
    memcpy(station.at, motion.at, sizeof station.at);
    /* At an end with no handle the curve stands still, but it has a direction just beside. */
    if (hypot(motion.speed[0], motion.speed[1]) < 1e-9)
        motion = motion_at(controls, t < 0.5 ? t + 1e-4 : t - 1e-4);
    double speed = hypot(motion.speed[0], motion.speed[1]);
    if (speed == 0) {
        station.tangent[0] = 1;
        return station;
    }
    for (int axis = 0; axis < 3; axis++)
        station.tangent[axis] = motion.speed[axis] / speed;
    station.curvature =
        (station.tangent[0] * motion.turn[1] - station.tangent[1] * motion.turn[0]) /
        (speed * speed);
    return station;
}

/* Gauss-Legendre quadrature with three points. */
static double length_between(double controls[4][3], double from, double to)
{
    static const double places[] = {0.1127016653792583, 0.5, 0.8872983346207417};
    static const double weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    double length = 0;
    for (int i = 0; i < 3; i++) {
        Motion motion = motion_at(controls, from + (to - from) * places[i]);
        length += weights[i] * hypot(motion.speed[0], motion.speed[1]);
    }
    return length * (to - from);
}

double tarn_span_length_m(const TarnKnot *span)
{
    enum { PARTS = 4 };
    double controls[4][3];
    tarn_span_controls(span, controls);
    double length = 0;
    for (int i = 0; i < PARTS; i++)
        length += length_between(controls, (double)i / PARTS, (i + 1.0) / PARTS);
    return length;
}

TarnBox tarn_span_bounds(const TarnKnot *span)
{
    double controls[4][3];
    tarn_span_controls(span, controls);
    TarnBox box = TARN_NO_BOX;
    for (int i = 0; i < 4; i++)
        box = tarn_box_union(box, tarn_box_around(controls[i][0], controls[i][1], 0));
    return tarn_box_grow(box, MAX(span[0].width_m, span[1].width_m) / 2);
}

static double squared_distance(const Motion *motion, double x, double y)
{
    return (motion->at[0] - x) * (motion->at[0] - x) + (motion->at[1] - y) * (motion->at[1] - y);
}

/* Newton's method on the distance's slope, which falls back on bisection within low to high. */
static double descend(double controls[4][3], double x, double y, double low, double high)
{
    double t = (low + high) / 2;
    for (int round = 0; round < 40; round++) {
        Motion m = motion_at(controls, t);
        double slope = (m.at[0] - x) * m.speed[0] + (m.at[1] - y) * m.speed[1];
        double bend = m.speed[0] * m.speed[0] + m.speed[1] * m.speed[1] +
                      (m.at[0] - x) * m.turn[0] + (m.at[1] - y) * m.turn[1];
        *(slope > 0 ? &high : &low) = t;
        double next = bend > 0 ? t - slope / bend : -1;
        if (fabs(next - t) < 1e-12)
            break;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

double tarn_span_nearest(const TarnKnot *span, double x, double y)
{
    enum { STEPS = 16 };
    double controls[4][3];
    tarn_span_controls(span, controls);
    double distances[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        Motion motion = motion_at(controls, (double)i / STEPS);
        distances[i] = squared_distance(&motion, x, y);
    }
    double best_t = distances[STEPS] < distances[0];
    double best = MIN(distances[0], distances[STEPS]);
    for (int i = 0; i <= STEPS; i++) {
        int before = MAX(i - 1, 0);
        int after = MIN(i + 1, STEPS);
        if (distances[i] > distances[before] || distances[i] > distances[after])
            continue;
        double t = descend(controls, x, y, (double)before / STEPS, (double)after / STEPS);
        Motion motion = motion_at(controls, t);
        if (squared_distance(&motion, x, y) < best) {
            best = squared_distance(&motion, x, y);
            best_t = t;
        }
    }
    return best_t;
}

TarnKnot tarn_span_split(TarnKnot *span, double t)
{
    double controls[4][3];
    tarn_span_controls(span, controls);
    Motion motion = motion_at(controls, t);
    TarnStation station = tarn_span_at(span, t);
    TarnKnot knot = {
        .width_m = station.width_m, .bank_deg = station.bank_deg, .falloff_m = station.falloff_m};
    for (int axis = 0; axis < 3; axis++) {
        knot.at[axis] = motion.at[axis];
        knot.before[axis] = -motion.speed[axis] * t / 3;
        knot.after[axis] = motion.speed[axis] * (1 - t) / 3;
        span[0].after[axis] = (controls[1][axis] - controls[0][axis]) * t;
        span[1].before[axis] = (controls[2][axis] - controls[3][axis]) * (1 - t);
    }
    return knot;
}

/* A cubic's speed never exceeds three times the longest side of its control polygon. */
static guint steps_for(double c[4][3], double spacing_m)
{
    double longest = 0;
    for (int i = 0; i < 3; i++)
        longest = MAX(longest, hypot(hypot(c[i + 1][0] - c[i][0], c[i + 1][1] - c[i][1]),
                                     c[i + 1][2] - c[i][2]));
    return (guint)CLAMP(ceil(3 * longest / spacing_m), 1, 1e6);
}

GArray *tarn_path_stations(const TarnKnot *knots, guint count, double spacing_m)
{
    GArray *stations = g_array_new(FALSE, FALSE, sizeof(TarnStation));
    double distance_m = 0;
    for (guint span = 0; span + 1 < count; span++) {
        double controls[4][3];
        tarn_span_controls(&knots[span], controls);
        guint steps = steps_for(controls, spacing_m);
        for (guint i = 0; i < steps + (span + 2 == count); i++) {
            TarnStation station = tarn_span_at(&knots[span], (double)i / steps);
            station.span = span;
            station.distance_m = distance_m;
            g_array_append_val(stations, station);
            if (i < steps)
                distance_m += length_between(controls, station.t, (i + 1.0) / steps);
        }
    }
    return stations;
}

void tarn_path_smooth(TarnKnot *knots, guint count)
{
    for (guint i = 0; i < count; i++) {
        const double *at = knots[i].at;
        const double *previous = knots[i ? i - 1 : i].at;
        const double *next = knots[MIN(i + 1, count - 1)].at;
        double behind_m = hypot(at[0] - previous[0], at[1] - previous[1]);
        double ahead_m = hypot(next[0] - at[0], next[1] - at[1]);
        double in[3];
        double out[3];
        double tangent[3];
        for (int axis = 0; axis < 3; axis++) {
            in[axis] = behind_m > 0 ? (at[axis] - previous[axis]) / behind_m : 0;
            out[axis] = ahead_m > 0 ? (next[axis] - at[axis]) / ahead_m : 0;
            tangent[axis] = behind_m > 0 && ahead_m > 0 ? in[axis] * ahead_m + out[axis] * behind_m
                                                        : in[axis] + out[axis];
        }
        double length = MAX(hypot(tangent[0], tangent[1]), 1e-12);
        for (int axis = 0; axis < 3; axis++)
            tangent[axis] /= length;
        if (behind_m > 0 && ahead_m > 0) /* Fritsch and Butland 1984 */
            tangent[2] = in[2] * out[2] > 0 ? 2 * in[2] * out[2] / (in[2] + out[2]) : 0;
        for (int axis = 0; axis < 3; axis++) {
            knots[i].before[axis] = -tangent[axis] * behind_m / 3;
            knots[i].after[axis] = tangent[axis] * ahead_m / 3;
        }
    }
}

bool tarn_paths_nearest(const TarnShapes *paths, double x, double y, double reach_m,
                        TarnNearest *nearest)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(paths->index, tarn_box_around(x, y, reach_m), found);
    bool any = false;
    for (guint i = 0; i < found->len; i++) {
        guint feature = g_array_index(found, guint, i);
        const TarnFeature *path = tarn_shapes_feature(paths, feature);
        const TarnKnot *knots = tarn_path_knots(paths, path);
        for (guint span = 0; span + 1 < path->count; span++) {
            if (!tarn_box_touches(tarn_span_bounds(&knots[span]), tarn_box_around(x, y, reach_m)))
                continue;
            TarnStation station = tarn_span_at(&knots[span], tarn_span_nearest(&knots[span], x, y));
            double away_m = hypot(station.at[0] - x, station.at[1] - y);
            if (away_m > reach_m)
                continue;
            station.span = span;
            *nearest = (TarnNearest){feature, station, reach_m = away_m};
            any = true;
        }
    }
    return any;
}
