#include "nodes/routes/line.h"

bool tarn_chords_cross(const TarnLinePoint *a, const TarnLinePoint *b, const TarnLinePoint *c,
                       const TarnLinePoint *d, double shares[2])
{
    double skew = (b->x - a->x) * (d->y - c->y) - (b->y - a->y) * (d->x - c->x);
    if (fabs(skew) < 1e-12)
        return false;
    shares[0] = ((c->x - a->x) * (d->y - c->y) - (c->y - a->y) * (d->x - c->x)) / skew;
    shares[1] = ((c->x - a->x) * (b->y - a->y) - (c->y - a->y) * (b->x - a->x)) / skew;
    return shares[0] >= 0 && shares[0] < 1 && shares[1] >= 0 && shares[1] < 1;
}

TarnPose tarn_pose_after(TarnPose pose, double curvature, double length_m)
{
    double half = curvature * length_m / 2;
    double chord_m = fabs(half) < 1e-6 ? length_m : length_m * sin(half) / half;
    return (TarnPose){pose.x + chord_m * cos(pose.heading + half),
                      pose.y + chord_m * sin(pose.heading + half), pose.heading + 2 * half};
}

double tarn_link_length_m(const TarnArcLink *link)
{
    return link->arcs[0].length_m + link->arcs[1].length_m + link->arcs[2].length_m;
}

static TarnArc turn_between(double from, double to, double curvature)
{
    double angle = fmod((to - from) * copysign(1, curvature), 2 * G_PI);
    if (angle < -1e-9)
        angle += 2 * G_PI;
    return (TarnArc){curvature, angle > 2 * G_PI - 1e-9 ? 0 : MAX(angle, 0) / fabs(curvature)};
}

static TarnLinePoint centre_of(TarnPose pose, double curvature)
{
    return (TarnLinePoint){pose.x - sin(pose.heading) / curvature,
                           pose.y + cos(pose.heading) / curvature};
}

/* The straight that leaves a circle about a for one about b, whose signed radius is less by
 * shift_m. False if there is none. */
static bool tangent(TarnLinePoint a, TarnLinePoint b, double shift_m, double *heading,
                    TarnArc *straight)
{
    double apart_m = tarn_apart_m(&a, &b);
    if (apart_m < fabs(shift_m))
        return false;
    *straight = (TarnArc){0, sqrt(apart_m * apart_m - shift_m * shift_m)};
    *heading = tarn_bearing(&a, &b) + atan2(shift_m, straight->length_m);
    return true;
}

/* Dubins 1957. */
int tarn_links_to_pose(TarnPose from, TarnPose to, double curvature, TarnArcLink *links)
{
    int count = 0;
    for (int sides = 0; sides < 4; sides++) {
        double first = sides & 1 ? curvature : -curvature;
        double last = sides & 2 ? curvature : -curvature;
        TarnLinePoint a = centre_of(from, first);
        TarnLinePoint b = centre_of(to, last);
        double heading;
        TarnArc straight;
        if (tangent(a, b, 1 / first - 1 / last, &heading, &straight))
            links[count++] = (TarnArcLink){{turn_between(from.heading, heading, first), straight,
                                            turn_between(heading, to.heading, last)}};
        double spread = tarn_apart_m(&a, &b) * curvature / 4;
        if (first * last < 0 || spread >= 1)
            continue;
        double swing = copysign(acos(spread) + G_PI / 2, first);
        double across = tarn_bearing(&a, &b);
        links[count++] = (TarnArcLink){{turn_between(from.heading, across + swing, first),
                                        turn_between(across + swing, across - swing, -first),
                                        turn_between(across - swing, to.heading, last)}};
    }
    return count;
}

int tarn_links_to_place(TarnPose from, double x, double y, double curvature, TarnArcLink *links)
{
    TarnLinePoint to = {x, y};
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        double bend = side * curvature;
        double heading;
        TarnArc straight;
        if (tangent(centre_of(from, bend), to, 1 / bend, &heading, &straight))
            links[count++] = (TarnArcLink){{turn_between(from.heading, heading, bend), straight}};
    }
    double chord_m = tarn_norm(x - from.x, y - from.y);
    double half = remainder(atan2(y - from.y, x - from.x) - from.heading, 2 * G_PI);
    if (fabs(half) > 1e-6 && fabs(half) < 2.5 && 2 * fabs(sin(half)) < curvature * chord_m)
        links[count++] = (TarnArcLink){{{2 * sin(half) / chord_m, chord_m * half / sin(half)}}};
    return count;
}

void tarn_line_add_arcs(GArray *line, TarnPose from, const TarnArc *arcs, guint count,
                        double spacing_m)
{
    double length_m = 0;
    for (guint i = 0; i < count; i++)
        length_m += arcs[i].length_m;
    int steps = (int)MAX(ceil(length_m / spacing_m), 1);
    double passed_m = 0;
    guint arc = 0;
    for (int i = 0; i <= steps; i++) {
        double along_m = length_m * i / steps;
        for (; arc + 1 < count && along_m > passed_m + arcs[arc].length_m; arc++) {
            from = tarn_pose_after(from, arcs[arc].curvature, arcs[arc].length_m);
            passed_m += arcs[arc].length_m;
        }
        TarnPose pose = tarn_pose_after(from, arcs[arc].curvature, along_m - passed_m);
        g_array_append_val(line, ((TarnLinePoint){pose.x, pose.y}));
    }
}

void tarn_line_add_part(GArray *line, const GArray *from, guint first, guint last)
{
    for (guint i = first; i != last; i = first < last ? i + 1 : i - 1)
        g_array_append_vals(line, tarn_line_at(from, i), 1);
    g_array_append_vals(line, tarn_line_at(from, last), 1);
}

bool tarn_line_crosses_itself(const GArray *line)
{
    double shares[2];
    for (const TarnLinePoint *a = tarn_line_at(line, 0); a < tarn_line_end(line); a++)
        for (guint k = (guint)(a - tarn_line_at(line, 0)) + 2; k + 1 < line->len;) {
            const TarnLinePoint *b = tarn_line_at(line, k);
            if (tarn_chords_cross(a, a + 1, b, b + 1, shares))
                return true;
            k += 1 + (guint)(tarn_apart_m(a, b) / (4 * tarn_apart_m(a, a + 1)));
        }
    return false;
}

double tarn_line_length_m(const GArray *line)
{
    double length_m = 0;
    for (guint i = 1; i < line->len; i++)
        length_m += tarn_apart_m(tarn_line_at(line, i - 1), tarn_line_at(line, i));
    return length_m;
}

/* Of the B-spline, at the joint that this point controls. */
double tarn_line_curvature(const GArray *line, guint index)
{
    if (index == 0 || index + 1 >= line->len)
        return 0;
    const TarnLinePoint *p = tarn_line_at(line, index);
    double speed = tarn_apart_m(p - 1, p + 1) / 2;
    double turn = (p->x - p[-1].x) * (p[1].y - p->y) - (p->y - p[-1].y) * (p[1].x - p->x);
    return turn / (speed * speed * speed + 1e-30);
}

/* The cubic through four points, between the middle two. */
static double lagrange(double a, double b, double c, double d, double t)
{
    return b + (c - b) * t +
           t * (t - 1) * ((2 - t) * (a - 2 * b + c) + (t + 1) * (b - 2 * c + d)) / 6;
}

static TarnLinePoint point_after(const GArray *line, guint index, double t)
{
    const TarnLinePoint *b = tarn_line_at(line, index);
    TarnLinePoint a = index ? b[-1] : tarn_point_between(b, b + 1, -1);
    TarnLinePoint d = index + 2 < line->len ? b[2] : tarn_point_between(b, b + 1, 2);
    /* The outer two are first moved along their chords, to be as far off as the inner two. */
    double chord_m = tarn_apart_m(b, b + 1);
    a = tarn_point_between(b, &a, chord_m / MAX(tarn_apart_m(b, &a), 1e-9));
    d = tarn_point_between(b + 1, &d, chord_m / MAX(tarn_apart_m(b + 1, &d), 1e-9));
    return (TarnLinePoint){lagrange(a.x, b->x, b[1].x, d.x, t), lagrange(a.y, b->y, b[1].y, d.y, t),
                           b->z + (b[1].z - b->z) * t};
}

GArray *tarn_line_respaced(const GArray *line, const guint kept[2], double spacing_m)
{
    guint first = kept[0] - 1;
    guint last = line->len - kept[1];
    double length_m = 0;
    for (guint i = first; i < last; i++)
        length_m += tarn_apart_m(tarn_line_at(line, i), tarn_line_at(line, i + 1));
    GArray *respaced = tarn_line_new();
    tarn_line_add_part(respaced, line, 0, first);
    int steps = (int)ceil(length_m / spacing_m);
    double passed_m = 0;
    for (int step = 1; step < steps;) {
        double chord_m = tarn_apart_m(tarn_line_at(line, first), tarn_line_at(line, first + 1));
        double along_m = length_m * step / steps - passed_m;
        if (along_m > chord_m && first + 1 < last) {
            passed_m += chord_m;
            first++;
            continue;
        }
        TarnLinePoint point = point_after(line, first, along_m / chord_m);
        g_array_append_val(respaced, point);
        step++;
    }
    tarn_line_add_part(respaced, line, last, line->len - 1);
    return respaced;
}
