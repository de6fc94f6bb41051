/* A route's plan while it is worked on: first arcs of circles, then a line of close points. */
#pragma once

#include "core/base/base.h"

#include <math.h>

typedef struct {
    double x, y;
    double heading; /* radians, anticlockwise from east */
} TarnPose;

typedef struct {
    double curvature; /* positive turns left */
    double length_m;
} TarnArc;

/* A line is a GArray of these: the control points of a cubic B-spline. */
typedef struct {
    double x, y, z;
} TarnLinePoint;

static inline GArray *tarn_line_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TarnLinePoint));
}

static inline TarnLinePoint *tarn_line_at(const GArray *line, guint index)
{
    return &g_array_index(line, TarnLinePoint, index);
}

static inline TarnLinePoint *tarn_line_end(const GArray *line)
{
    return tarn_line_at(line, line->len - 1);
}

static inline double tarn_norm(double x, double y)
{
    return sqrt(x * x + y * y); /* hypot is several times slower */
}

static inline double tarn_apart_m(const TarnLinePoint *a, const TarnLinePoint *b)
{
    return tarn_norm(b->x - a->x, b->y - a->y);
}

static inline double tarn_bearing(const TarnLinePoint *from, const TarnLinePoint *to)
{
    return atan2(to->y - from->y, to->x - from->x);
}

/* How far from a to b, from 0 to 1, the nearest point to a place lies. */
static inline double tarn_share_nearest(const TarnLinePoint *a, const TarnLinePoint *b, double x,
                                        double y)
{
    double dx = b->x - a->x;
    double dy = b->y - a->y;
    double share = ((x - a->x) * dx + (y - a->y) * dy) / (dx * dx + dy * dy + 1e-18);
    return CLAMP(share, 0, 1);
}

static inline TarnLinePoint tarn_point_between(const TarnLinePoint *a, const TarnLinePoint *b,
                                               double share)
{
    return (TarnLinePoint){a->x + (b->x - a->x) * share, a->y + (b->y - a->y) * share,
                           a->z + (b->z - a->z) * share};
}

/* Whether a to b crosses c to d on the map, and if so how far along each. */
bool tarn_chords_cross(const TarnLinePoint *a, const TarnLinePoint *b, const TarnLinePoint *c,
                       const TarnLinePoint *d, double shares[2]);

TarnPose tarn_pose_after(TarnPose pose, double curvature, double length_m);

/* Arcs that lead from one pose to another, or to a place. Those that are not needed are empty. */
typedef struct {
    TarnArc arcs[3];
} TarnArcLink;

enum { TARN_MAX_LINKS = 6 };

double tarn_link_length_m(const TarnArcLink *link);

/* These return how many links there are, none of which bends more than curvature. */
int tarn_links_to_pose(TarnPose from, TarnPose to, double curvature, TarnArcLink *links);
int tarn_links_to_place(TarnPose from, double x, double y, double curvature, TarnArcLink *links);

/* Appends evenly spaced points from the first arc's start to the last one's end, with z at 0. */
void tarn_line_add_arcs(GArray *line, TarnPose from, const TarnArc *arcs, guint count,
                        double spacing_m);

/* Appends from's points first to last, both included, which may run backward. */
void tarn_line_add_part(GArray *line, const GArray *from, guint first, guint last);

bool tarn_line_crosses_itself(const GArray *line); /* whose points are evenly spaced */
double tarn_line_length_m(const GArray *line);
double tarn_line_curvature(const GArray *line, guint index); /* 0 at the ends */

/* A copy whose points are evenly spaced, but for so many at each end, which stay. */
GArray *tarn_line_respaced(const GArray *line, const guint kept[2], double spacing_m);
