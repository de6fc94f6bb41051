/* Geometry on the map: places, lines and oblongs. */
#pragma once

#include "core/geometry/shapes.h"

typedef TarnCorner Xy;

static inline Xy xy_of(const double at[2])
{
    return (Xy){at[0], at[1]};
}

static inline Xy xy_sub(Xy a, Xy b)
{
    return (Xy){a.x - b.x, a.y - b.y};
}

static inline Xy xy_scale(Xy a, double by)
{
    return (Xy){a.x * by, a.y * by};
}

static inline Xy xy_step(Xy from, Xy direction, double length)
{
    return (Xy){from.x + direction.x * length, from.y + direction.y * length};
}

static inline Xy xy_mix(Xy a, Xy b, double t)
{
    return xy_step(a, xy_sub(b, a), t);
}

static inline double xy_dot(Xy a, Xy b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double xy_cross(Xy a, Xy b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double xy_length(Xy a)
{
    return sqrt(xy_dot(a, a));
}

static inline double xy_distance(Xy a, Xy b)
{
    return xy_length(xy_sub(a, b));
}

static inline Xy xy_unit(Xy a) /* east, if it has no length */
{
    double length = xy_length(a);
    return length > 1e-12 ? xy_scale(a, 1 / length) : (Xy){1, 0};
}

static inline Xy xy_toward(Xy from, Xy to)
{
    return xy_unit(xy_sub(to, from));
}

static inline Xy xy_left(Xy a)
{
    return (Xy){-a.y, a.x};
}

/* As complex numbers: their angles add. */
static inline Xy xy_times(Xy a, Xy b)
{
    return (Xy){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

static inline Xy xy_turn(Xy a, double radians)
{
    return xy_times(a, (Xy){cos(radians), sin(radians)});
}

static inline Xy xy_bearing(double degrees_from_north)
{
    return xy_turn((Xy){0, 1}, -degrees_from_north * G_PI / 180);
}

static inline double xy_bearing_deg(Xy direction)
{
    return fmod(atan2(direction.x, direction.y) * 180 / G_PI + 360, 360);
}

static inline TarnBox xy_box(Xy a, Xy b, double margin)
{
    return tarn_box_union(tarn_box_around(a.x, a.y, margin), tarn_box_around(b.x, b.y, margin));
}

/* The point of the segment from a to b that is nearest to place. */
static inline Xy xy_on_segment(Xy place, Xy a, Xy b)
{
    Xy along = xy_sub(b, a);
    double t = xy_dot(xy_sub(place, a), along) / MAX(xy_dot(along, along), 1e-12);
    return xy_step(a, along, CLAMP(t, 0, 1));
}

/* How far from a to b, from 0 to 1, that segment crosses the other; negative if it does not. */
double xy_crossing(Xy a, Xy b, Xy c, Xy d);

static inline double town_ramp(double from, double to, double value)
{
    double t = CLAMP((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline double town_mix(double a, double b, double t)
{
    return a + (b - a) * t;
}

static inline double town_to_mm(double metres)
{
    return round(metres * 1000) / 1000;
}

/* Lines are arrays of Xy. */
static inline GArray *town_line_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Xy));
}

static inline Xy *town_points(const GArray *line)
{
    return (Xy *)(void *)line->data;
}

static inline void town_line_add(GArray *line, Xy point)
{
    g_array_append_val(line, point);
}

GArray *town_line_of_value(GVariant *positions);
double town_line_length_m(const GArray *line);
void town_line_respace(GArray *line, double most_m); /* evenly, keeping its ends */
void town_line_round(GArray *line, double most_m);   /* cuts each corner by up to this */

/* Keeps the part of a convex outline where the dot product with normal is at most limit. */
void town_line_clip(GArray *outline, Xy normal, double limit);

/* A footprint. Its front is the side on the right of along. */
typedef struct {
    Xy centre, along;
    double width_m, depth_m;
} TownOblong;

void tarn_town_oblong_corners(const TownOblong *oblong,
                              Xy corners[4]);          /* anticlockwise, front first */
GArray *town_oblong_outline(const TownOblong *oblong); /* a line of those */
double town_oblong_facing_deg(const TownOblong *oblong);
TownOblong town_oblong_of(const Xy corners[4]);
TarnBox town_oblong_box(const TownOblong *oblong, double margin_m);
double town_oblong_distance_m(const TownOblong *oblong, Xy place); /* 0 inside */
double town_oblong_segment_m(const TownOblong *oblong, Xy a, Xy b);

/* The widest gap between them along one of their sides; negative if they overlap. away, if not
 * NULL, gets the direction across that gap from a to b. */
double town_oblong_gap_m(const TownOblong *a, const TownOblong *b, Xy *away);
double town_oblong_reach_m(const TownOblong *oblong, Xy direction); /* from its centre */
