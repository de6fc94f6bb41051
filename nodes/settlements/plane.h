/* Geometry on the map, chance, and the two containers that a growing town needs. */
#pragma once

#include "core/geometry/shapes.h"

typedef TarnCorner Xy;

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

/* A footprint. Its front is the side on the right of along. */
typedef struct {
    Xy centre, along;
    double width_m, depth_m;
} TownOblong;

void town_oblong_corners(const TownOblong *oblong, Xy corners[4]); /* anticlockwise, front first */
double town_oblong_facing_deg(const TownOblong *oblong);
TownOblong town_oblong_of(const Xy corners[4]);
TarnBox town_oblong_box(const TownOblong *oblong, double margin_m);
double town_oblong_distance_m(const TownOblong *oblong, Xy place); /* 0 inside */
double town_oblong_segment_m(const TownOblong *oblong, Xy a, Xy b);

/* The widest gap between them along one of their sides; negative if they overlap. away, if not
 * NULL, gets the direction across that gap from a to b. */
double town_oblong_gap_m(const TownOblong *a, const TownOblong *b, Xy *away);
double town_oblong_reach_m(const TownOblong *oblong, Xy direction); /* from its centre */

/* Chance. Nothing draws from a running sequence, so one choice never shifts another. */
static inline uint32_t town_hash(uint32_t seed, uint32_t value)
{
    uint64_t bits = ((uint64_t)seed << 32 | value) + 0x9e3779b97f4a7c15U; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(bits >> 32);
}

static inline uint32_t town_hash_place(uint32_t seed, Xy place, double cell_m)
{
    return town_hash(town_hash(seed, (uint32_t)llround(place.x / cell_m)),
                     (uint32_t)llround(place.y / cell_m));
}

static inline double town_chance(uint32_t seed, uint32_t value) /* from 0 up to 1 */
{
    return town_hash(seed, value) / 4294967296.0;
}

double town_noise(uint32_t seed, Xy place, double feature_m); /* smooth, from -1 to 1 */

/* Numbers filed under boxes. Unlike TarnBoxIndex, it grows while it is searched. */
typedef struct {
    Xy origin;
    double cell_m;
    int columns, rows;
    int *heads;
    GArray *links; /* pairs of int: an item, and the next link */
} TownBins;

TownBins *town_bins_new(TarnBox bounds, double cell_m); /* what lies outside is filed at the edge */
void town_bins_free(TownBins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TownBins, town_bins_free)
void town_bins_add(TownBins *bins, TarnBox box, int item);

/* Visits at least the items that touch a box; one that was filed under several cells, for each. */
typedef struct {
    const TownBins *bins;
    int first_column, last_column, last_row, column, row, link;
    int item;
} TownWalk;

TownWalk town_bins_walk(const TownBins *bins, TarnBox box);

static inline bool town_walk_on(TownWalk *walk)
{
    while (walk->link < 0) {
        if (++walk->column > walk->last_column) {
            walk->column = walk->first_column;
            walk->row++;
        }
        if (walk->row > walk->last_row)
            return false;
        walk->link = walk->bins->heads[walk->row * walk->bins->columns + walk->column];
    }
    const int *link = &g_array_index(walk->bins->links, int, 2 * walk->link);
    walk->item = link[0];
    walk->link = link[1];
    return true;
}

#define TOWN_EACH(walk, bins, box)                                                                 \
    for (TownWalk walk = town_bins_walk(bins, box); town_walk_on(&walk);)
