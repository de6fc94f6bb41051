#include "nodes/routes/curve.h"

#include "core/geometry/bezier.h"

#define LONGEST_SPAN_M 160.0

/* A B-spline's joint. At the ends of the part it is mirrored, and so passes through its point. */
static TarnKnot knot_at(const GArray *line, guint index, guint first, guint last)
{
    const TarnLinePoint *p = tarn_line_at(line, index);
    TarnLinePoint before = index > first ? p[-1] : tarn_point_between(p, p + 1, -1);
    TarnLinePoint after = index < last ? p[1] : tarn_point_between(p, p - 1, -1);
    const double axes[3][3] = {
        {before.x, p->x, after.x}, {before.y, p->y, after.y}, {before.z, p->z, after.z}};
    TarnKnot knot = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double *v = axes[axis];
        knot.at[axis] = index == first || index == last ? v[1] : (v[0] + 4 * v[1] + v[2]) / 6;
        knot.after[axis] = (v[2] - v[0]) / 6;
        knot.before[axis] = -knot.after[axis];
    }
    return knot;
}

/* It follows the curvature, but runs off over a length, and is level at the ends. */
static void bank(TarnKnot *knots, guint count, const TarnLand *land, const GArray *line,
                 guint first, double most_deg)
{
    int reach = (int)ceil(2 * land->rules.width_m / land->spacing_m);
    double full_m = MAX(land->rules.bend_m, 1.5 * land->rules.min_radius_m);
    for (int i = 1; i + 1 < (int)count; i++) {
        double sum = 0;
        for (int k = MAX(i - reach, 1); k <= MIN(i + reach, (int)count - 2); k++)
            sum += tanh(tarn_line_curvature(line, first + (guint)k) * full_m);
        knots[i].bank_deg = (float)(-most_deg * sum / (2 * reach + 1));
    }
}

static bool keeps_limits(const TarnKnot *span, int samples, double curvature, double grade)
{
    for (int i = 0; i <= samples; i++) {
        TarnStation station = tarn_span_at(span, (double)i / samples);
        if (!(fabs(station.curvature) <= curvature && fabs(station.tangent[2]) <= grade))
            return false;
    }
    return true;
}

static void set_length(double handle[3], double length_m)
{
    double scale = length_m / tarn_norm(handle[0], handle[1]);
    for (int axis = 0; axis < 3; axis++)
        handle[axis] *= scale;
}

/* Whether one span can stand for several. */
static bool merge(const TarnLand *land, const TarnKnot *knots, guint spans, TarnKnot merged[2])
{
    double length_m = 0;
    for (guint i = 0; i < spans; i++)
        length_m += tarn_span_length_m(&knots[i]);
    merged[0] = knots[0];
    merged[1] = knots[spans];
    double chord_m =
        tarn_norm(merged[1].at[0] - merged[0].at[0], merged[1].at[1] - merged[0].at[1]);
    double handle_m = (length_m + (length_m - chord_m) / 2) / 3; /* as for an arc of a circle */
    set_length(merged[0].after, handle_m);
    set_length(merged[1].before, handle_m);
    for (guint i = 1; i < spans; i++) {
        const double *at = knots[i].at;
        TarnStation near = tarn_span_at(merged, (double)i / spans);
        double along_m =
            (at[0] - near.at[0]) * near.tangent[0] + (at[1] - near.at[1]) * near.tangent[1];
        double aside_m =
            (at[1] - near.at[1]) * near.tangent[0] - (at[0] - near.at[0]) * near.tangent[1];
        if (fabs(aside_m) > 0.06 || fabs(at[2] - near.at[2] - along_m * near.tangent[2]) > 0.04 ||
            fabsf(near.bank_deg - knots[i].bank_deg) > 0.6F)
            return false;
    }
    return keeps_limits(merged, 3 * (int)spans, land->fit_curvature, land->fit_grade * 1.005);
}

/* As few knots as keep the curve, so that it is quick to carve and easy to edit. */
static GArray *thinned(const TarnLand *land, const TarnKnot *knots, guint count)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
    g_array_append_vals(kept, knots, 1);
    for (guint i = 0, spans; i + 1 < count; i += spans) {
        TarnKnot best[2] = {knots[i], knots[i + 1]};
        TarnKnot merged[2];
        spans = 1;
        for (guint more = 2; i + more < count && more * land->spacing_m < LONGEST_SPAN_M;
             more += 1 + more / 6) {
            if (!merge(land, &knots[i], more, merged))
                break;
            spans = more;
            best[0] = merged[0];
            best[1] = merged[1];
        }
        TarnKnot *last = &g_array_index(kept, TarnKnot, kept->len - 1);
        for (int axis = 0; axis < 3; axis++)
            last->after[axis] = best[0].after[axis];
        g_array_append_val(kept, best[1]);
    }
    return kept;
}

static bool check(const TarnRouteRules *rules, const TarnKnot *knots, guint count, GError **error)
{
    for (guint i = 0; i + 1 < count; i++) {
        if (!keeps_limits(&knots[i], 4, INFINITY, rules->max_grade))
            return tarn_fail(error, _("near (%.0f, %.0f) it would be too steep (max_grade = %g)"),
                             knots[i].at[0], knots[i].at[1], rules->max_grade);
        if (!keeps_limits(&knots[i], 4, 1 / rules->min_radius_m, INFINITY))
            return tarn_fail(error,
                             _("near (%.0f, %.0f) it would bend within the least radius "
                               "(min_radius_m = %g)"),
                             knots[i].at[0], knots[i].at[1], rules->min_radius_m);
    }
    return true;
}

/* A span is on a structure if either of its ends is. */
static TarnFooting footing_of(const TarnFooting *span)
{
    return span[0] != TARN_ON_GROUND ? span[0] : span[1];
}

bool tarn_add_curve(TarnShapes *paths, const TarnLand *land, const GArray *line, guint first,
                    guint last, const TarnFooting *footings, const TarnCurveStyle *style,
                    GError **error)
{
    guint count = last - first + 1;
    g_autofree TarnKnot *knots = g_new(TarnKnot, count);
    for (guint i = 0; i < count; i++) {
        knots[i] = knot_at(line, first + i, first, last);
        knots[i].width_m = (float)land->rules.width_m;
    }
    if (!check(&land->rules, knots, count, error))
        return false;
    bank(knots, count, land, line, first, style->bank_deg);
    footings += first;
    for (guint start = 0, end = 0, number = 1; start + 1 < count; start = end, number++) {
        TarnFooting footing = footing_of(&footings[start]);
        while (end + 1 < count && footing_of(&footings[end]) == footing)
            end++;
        g_autoptr(GArray) kept = thinned(land, &knots[start], end - start + 1);
        g_autofree char *id = g_strdup_printf("%s-%u", style->id, number);
        tarn_shapes_add_path(paths, id, style->attributes, &g_array_index(kept, TarnKnot, 0),
                             kept->len)
            ->footing = footing;
    }
    return true;
}
