#include "core/network/drape.h"

#include <string.h>

enum { MOST_STEPS = 2000 }; /* of one span */

static double flat_length(double x, double y)
{
    return sqrt(x * x + y * y);
}

double tarn_span_rough_length_m(const TarnKnot *span)
{
    double x = span[1].at[0] - span[0].at[0];
    double y = span[1].at[1] - span[0].at[1];
    const double *a = span[0].after;
    const double *b = span[1].before;
    return (flat_length(x, y) + flat_length(a[0], a[1]) + flat_length(b[0], b[1]) +
            flat_length(x + b[0] - a[0], y + b[1] - a[1])) /
           2;
}

guint tarn_span_steps(const TarnKnot *span, double spacing_m)
{
    double steps = spacing_m > 0 ? round(tarn_span_rough_length_m(span) / spacing_m) : 1;
    return (guint)CLAMP(steps, 1, MOST_STEPS);
}

static double clearance_m(const TarnKnot *knot, const TarnGround *ground)
{
    return knot->at[2] - tarn_ground_at(ground, knot->at[0], knot->at[1]);
}

double tarn_span_draped_z(const TarnKnot *span, double t, const TarnGround *ground)
{
    TarnStation station = tarn_span_at(span, t);
    return tarn_ground_at(ground, station.at[0], station.at[1]) +
           clearance_m(&span[0], ground) * (1 - t) + clearance_m(&span[1], ground) * t;
}

void tarn_path_extend(GArray *knots, const double after[3], TarnKnot end, const TarnGround *ground,
                      double spacing_m)
{
    guint first = knots->len - 1;
    TarnKnot span[2] = {g_array_index(knots, TarnKnot, first), end};
    memcpy(span[0].after, after, sizeof span[0].after);
    guint steps = tarn_span_steps(span, spacing_m);
    double clearances[2] = {0};
    for (int i = 0; steps > 1 && i < 2; i++)
        clearances[i] = clearance_m(&span[i], ground);

    TarnKnot *made = &g_array_index(g_array_set_size(knots, knots->len + steps), TarnKnot, first);
    for (guint i = 1; i < steps; i++) {
        TarnKnot knot = tarn_span_split(span, 1.0 / (steps - i + 1));
        knot.at[2] = tarn_ground_at(ground, knot.at[0], knot.at[1]) + clearances[0] +
                     (clearances[1] - clearances[0]) * i / steps;
        made[i - 1] = span[0];
        span[0] = knot;
    }
    made[steps - 1] = span[0];
    made[steps] = span[1];
}

void tarn_handle_grade(double handle[3], double grade)
{
    handle[2] = grade * flat_length(handle[0], handle[1]);
}

/* The chord's grade favours the longer span, which would stray the most. The limit is that of
 * Fritsch and Carlson (1980). */
double tarn_grade_between(double rise_before_m, double before_m, double rise_after_m,
                          double after_m)
{
    if (rise_before_m * rise_after_m <= 0 || before_m <= 0 || after_m <= 0)
        return 0;
    double most = 2 * MIN(fabs(rise_before_m) / before_m, fabs(rise_after_m) / after_m);
    return CLAMP((rise_before_m + rise_after_m) / (before_m + after_m), -most, most);
}

void tarn_path_grade(TarnKnot *knots, guint count)
{
    double before_m = 0;
    for (guint i = 0; i < count; i++) {
        TarnKnot *knot = &knots[i];
        double after_m = i + 1 < count ? tarn_span_rough_length_m(knot) : 0;
        double behind = i ? knot->at[2] - knot[-1].at[2] : 0;
        double ahead = i + 1 < count ? knot[1].at[2] - knot->at[2] : 0;
        double grade = i && i + 1 < count ? tarn_grade_between(behind, before_m, ahead, after_m)
                                          : (behind + ahead) / MAX(before_m + after_m, 1e-9);
        tarn_handle_grade(knot->before, -grade);
        tarn_handle_grade(knot->after, grade);
        before_m = after_m;
    }
}

TarnShapes *tarn_paths_drape(const TarnShapes *paths, const TarnGround *ground, double spacing_m)
{
    TarnShapes *draped = tarn_shapes_new(TARN_DATA_PATHS);
    g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        if (!path->draped) {
            tarn_shapes_copy_feature(draped, paths, i);
            continue;
        }
        const TarnKnot *knots = tarn_path_knots(paths, path);
        g_array_set_size(made, 0);
        for (guint k = 0; k < path->count; k++) {
            TarnKnot knot = knots[k];
            knot.at[2] = tarn_ground_at(ground, knot.at[0], knot.at[1]);
            if (k)
                tarn_path_extend(made, knots[k - 1].after, knot, ground,
                                 path->footing == TARN_ON_GROUND ? spacing_m : 0);
            else
                g_array_append_val(made, knot);
        }
        TarnKnot *laid = &g_array_index(made, TarnKnot, 0);
        /* A bridge or a tunnel runs evenly from one end to the other. */
        double length_m = 0;
        for (guint k = 0; path->footing != TARN_ON_GROUND && k + 1 < made->len; k++)
            length_m += tarn_span_rough_length_m(&laid[k]);
        double rise_m = laid[made->len - 1].at[2] - laid[0].at[2];
        for (guint k = 1; length_m > 0 && k + 1 < made->len; k++)
            laid[k].at[2] =
                laid[k - 1].at[2] + rise_m * tarn_span_rough_length_m(&laid[k - 1]) / length_m;
        tarn_path_grade(laid, made->len);
        tarn_shapes_add_path(draped, path->id, path->attributes, laid, made->len)->footing =
            path->footing;
    }
    return draped;
}
