#include "nodes/settlements/plane.h"

double xy_crossing(Xy a, Xy b, Xy c, Xy d)
{
    Xy first = xy_sub(b, a);
    Xy second = xy_sub(d, c);
    double divisor = xy_cross(first, second);
    if (fabs(divisor) < 1e-9)
        return -1;
    double t = xy_cross(xy_sub(c, a), second) / divisor;
    double u = xy_cross(xy_sub(c, a), first) / divisor;
    return t >= 0 && t <= 1 && u >= -1e-9 && u <= 1 + 1e-9 ? t : -1;
}

GArray *town_line_of_value(GVariant *positions)
{
    GArray *line = town_line_new();
    double at[2];
    for (size_t i = 0; i < tarn_value_length(positions); i++)
        if (tarn_value_as_numbers(tarn_list_get(positions, i), at, 2))
            town_line_add(line, xy_of(at));
    return line;
}

double town_line_length_m(const GArray *line)
{
    double length_m = 0;
    for (guint i = 1; i < line->len; i++)
        length_m += xy_distance(town_points(line)[i - 1], town_points(line)[i]);
    return length_m;
}

void town_line_respace(GArray *line, double most_m)
{
    if (line->len < 2)
        return;
    g_autoptr(GArray) old = g_array_copy(line);
    const Xy *points = town_points(old);
    double length_m = town_line_length_m(old);
    int steps = (int)ceil(length_m / most_m);
    g_array_set_size(line, 1);
    guint span = 0;
    double passed_m = 0;
    for (int i = 1; i < steps; i++) {
        double wanted_m = length_m * i / steps;
        double span_m = xy_distance(points[span], points[span + 1]);
        while (passed_m + span_m < wanted_m && span + 2 < old->len) {
            passed_m += span_m;
            span++;
            span_m = xy_distance(points[span], points[span + 1]);
        }
        town_line_add(line, xy_mix(points[span], points[span + 1],
                                   (wanted_m - passed_m) / MAX(span_m, 1e-9)));
    }
    town_line_add(line, points[old->len - 1]);
}

/* Chaikin 1974, with a limit, so that long straights stay straight. */
void town_line_round(GArray *line, double most_m)
{
    for (int pass = 0; pass < 3 && line->len > 2; pass++) {
        g_autoptr(GArray) old = g_array_copy(line);
        const Xy *points = town_points(old);
        g_array_set_size(line, 1);
        for (guint i = 1; i + 1 < old->len; i++)
            for (guint other = i - 1; other <= i + 1; other += 2)
                town_line_add(line,
                              xy_step(points[i], xy_toward(points[i], points[other]),
                                      MIN(xy_distance(points[i], points[other]) / 4, most_m)));
        town_line_add(line, points[old->len - 1]);
        most_m /= 2;
    }
}

void town_line_clip(GArray *outline, Xy normal, double limit)
{
    guint count = outline->len;
    bool cuts = false;
    for (guint i = 0; i < count; i++)
        cuts |= xy_dot(normal, town_points(outline)[i]) > limit + 1e-6;
    if (!cuts)
        return;
    for (guint i = 0; i < count; i++) {
        Xy a = town_points(outline)[i];
        Xy b = town_points(outline)[(i + 1) % count];
        double over[] = {xy_dot(normal, a) - limit, xy_dot(normal, b) - limit};
        if (over[0] < 0)
            town_line_add(outline, a);
        if ((over[0] < 0) != (over[1] < 0))
            town_line_add(outline, xy_mix(a, b, over[0] / (over[0] - over[1])));
    }
    g_array_remove_range(outline, 0, count);
}

void tarn_town_oblong_corners(const TownOblong *oblong, Xy corners[4])
{
    for (int i = 0; i < 4; i++) {
        Xy side = xy_step(oblong->centre, oblong->along,
                          oblong->width_m * (i == 1 || i == 2 ? 0.5 : -0.5));
        corners[i] = xy_step(side, xy_left(oblong->along), oblong->depth_m * (i < 2 ? -0.5 : 0.5));
    }
}

GArray *town_oblong_outline(const TownOblong *oblong)
{
    Xy corners[4];
    tarn_town_oblong_corners(oblong, corners);
    return g_array_append_vals(town_line_new(), corners, 4);
}

double town_oblong_facing_deg(const TownOblong *oblong)
{
    return xy_bearing_deg(xy_scale(xy_left(oblong->along), -1));
}

TownOblong town_oblong_of(const Xy corners[4])
{
    return (TownOblong){xy_mix(corners[0], corners[2], 0.5), xy_toward(corners[0], corners[1]),
                        xy_distance(corners[0], corners[1]), xy_distance(corners[1], corners[2])};
}

double town_oblong_reach_m(const TownOblong *oblong, Xy direction)
{
    return (fabs(xy_dot(oblong->along, direction)) * oblong->width_m +
            fabs(xy_cross(oblong->along, direction)) * oblong->depth_m) /
           2;
}

TarnBox town_oblong_box(const TownOblong *oblong, double margin_m)
{
    Xy reach = {town_oblong_reach_m(oblong, (Xy){1, 0}), town_oblong_reach_m(oblong, (Xy){0, 1})};
    return xy_box(xy_sub(oblong->centre, reach), xy_step(oblong->centre, reach, 1), margin_m);
}

double town_oblong_distance_m(const TownOblong *oblong, Xy place)
{
    Xy offset = xy_sub(place, oblong->centre);
    double along = fabs(xy_dot(oblong->along, offset)) - oblong->width_m / 2;
    double across = fabs(xy_cross(oblong->along, offset)) - oblong->depth_m / 2;
    return xy_length((Xy){MAX(along, 0), MAX(across, 0)});
}

double town_oblong_segment_m(const TownOblong *oblong, Xy a, Xy b)
{
    Xy corners[4];
    tarn_town_oblong_corners(oblong, corners);
    double least = fmin(town_oblong_distance_m(oblong, a), town_oblong_distance_m(oblong, b));
    for (int i = 0; i < 4; i++) {
        if (i < 2 && xy_crossing(a, b, corners[i], corners[i + 2]) >= 0)
            return 0;
        least = fmin(least, xy_distance(corners[i], xy_on_segment(corners[i], a, b)));
    }
    return least;
}

double town_oblong_gap_m(const TownOblong *a, const TownOblong *b, Xy *away)
{
    Xy axes[] = {a->along, xy_left(a->along), b->along, xy_left(b->along)};
    double widest = -INFINITY;
    for (int i = 0; i < 4; i++) {
        double apart = xy_dot(xy_sub(b->centre, a->centre), axes[i]);
        double gap =
            fabs(apart) - town_oblong_reach_m(a, axes[i]) - town_oblong_reach_m(b, axes[i]);
        if (gap > widest && away)
            *away = xy_scale(axes[i], apart < 0 ? -1 : 1);
        widest = MAX(widest, gap);
    }
    return widest;
}
