#include "core/mesh/tin.h"

#include <math.h>
#include <string.h>

#define NONE UINT32_MAX

enum { CLASSES = 2048 };

typedef struct {
    float error_m;
    uint32_t triangle, stamp;
    TarnTinPoint sample;
} Miss;

/* Edge 3t + k runs from corner k of triangle t to the next. */
struct TarnTin {
    TarnGrid size;
    const float *heights;
    size_t stride;
    float *wanted; /* the heights, with NaN for those that are not candidates */
    bool *inserted;
    GArray *points;
    uint32_t *corners, *twins;
    uint32_t *stamps; /* odd while a triangle waits to be searched */
    uint32_t count, last;
    GArray *waiting;
    /* By class of error, which is nearly as good as a heap and much faster. An old stamp makes an
     * entry void. */
    GArray *misses[CLASSES];
    uint32_t worst_class;
};

typedef struct {
    uint32_t from, to, twin;
} Edge;

static TarnTinPoint point_of(const TarnTin *tin, uint32_t point)
{
    return g_array_index(tin->points, TarnTinPoint, point);
}

static uint32_t next_edge(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static Edge edge_at(const TarnTin *tin, uint32_t edge)
{
    return (Edge){tin->corners[edge], tin->corners[next_edge(edge)], tin->twins[edge]};
}

static int side_of(TarnTinPoint a, TarnTinPoint b, TarnTinPoint p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static int64_t lifted(TarnTinPoint a, TarnTinPoint p)
{
    return (a.x - p.x) * (a.x - p.x) + (a.y - p.y) * (a.y - p.y);
}

static bool in_circle(TarnTinPoint a, TarnTinPoint b, TarnTinPoint c, TarnTinPoint p)
{
    return lifted(a, p) * side_of(p, b, c) + lifted(b, p) * side_of(p, c, a) +
               lifted(c, p) * side_of(p, a, b) >
           0;
}

static void join(TarnTin *tin, uint32_t edge, uint32_t twin)
{
    tin->twins[edge] = twin;
    if (twin != NONE)
        tin->twins[twin] = edge;
}

/* Its first edge is base. The caller joins the other two. */
static void set_triangle(TarnTin *tin, uint32_t triangle, Edge base, uint32_t apex)
{
    tin->corners[3 * triangle] = base.from;
    tin->corners[3 * triangle + 1] = base.to;
    tin->corners[3 * triangle + 2] = apex;
    tin->twins[3 * triangle + 1] = tin->twins[3 * triangle + 2] = NONE;
    join(tin, 3 * triangle, base.twin);
    if (tin->stamps[triangle] % 2 == 0) {
        tin->stamps[triangle]++;
        g_array_append_val(tin->waiting, triangle);
    }
}

/* Flips the edges that face the newest point, which is the apex of this triangle. */
static void restore_delaunay(TarnTin *tin, uint32_t triangle)
{
    Edge base = edge_at(tin, 3 * triangle);
    if (base.twin == NONE)
        return;
    Edge near = edge_at(tin, next_edge(base.twin));
    Edge far = edge_at(tin, next_edge(next_edge(base.twin)));
    uint32_t apex = tin->corners[3 * triangle + 2];
    if (!in_circle(point_of(tin, base.from), point_of(tin, base.to), point_of(tin, apex),
                   point_of(tin, near.to)))
        return;
    uint32_t other = base.twin / 3;
    uint32_t after = tin->twins[3 * triangle + 1];
    uint32_t before = tin->twins[3 * triangle + 2];
    set_triangle(tin, triangle, near, apex);
    set_triangle(tin, other, far, apex);
    join(tin, 3 * triangle + 2, before);
    join(tin, 3 * triangle + 1, 3 * other + 2);
    join(tin, 3 * other + 1, after);
    restore_delaunay(tin, triangle);
    restore_delaunay(tin, other);
}

static uint32_t add_point(TarnTin *tin, TarnTinPoint point)
{
    tin->inserted[point.y * tin->size.width + point.x] = true;
    tarn_tin_ignore(tin, point.x, point.y);
    g_array_append_val(tin->points, point);
    return tin->points->len - 1;
}

static int side_of_edge(const TarnTin *tin, uint32_t edge, TarnTinPoint point)
{
    Edge ends = edge_at(tin, edge);
    return side_of(point_of(tin, ends.from), point_of(tin, ends.to), point);
}

/* Replaces the one or two triangles that hold the point by a fan round it. */
static void split(TarnTin *tin, uint32_t triangle, TarnTinPoint point)
{
    uint32_t last = 3 * triangle;
    while (last < 3 * triangle + 2 && side_of_edge(tin, last, point) != 0)
        last++;
    Edge ring[4] = {edge_at(tin, next_edge(last)), edge_at(tin, next_edge(next_edge(last))),
                    edge_at(tin, last)};
    uint32_t slots[4] = {triangle, tin->count++};
    uint32_t twin = tin->twins[last];
    int count = side_of_edge(tin, last, point) != 0 ? 3 : twin == NONE ? 2 : 4;
    if (count > 2)
        slots[2] = tin->count++;
    if (count == 4) {
        ring[2] = edge_at(tin, next_edge(twin));
        ring[3] = edge_at(tin, next_edge(next_edge(twin)));
        slots[3] = twin / 3;
    }
    uint32_t apex = add_point(tin, point);
    for (int i = 0; i < count; i++)
        set_triangle(tin, slots[i], ring[i], apex);
    for (int i = 0; i < (count == 2 ? 1 : count); i++)
        join(tin, 3 * slots[i] + 1, 3 * slots[(i + 1) % count] + 2);
    for (int i = 0; i < count; i++)
        restore_delaunay(tin, slots[i]);
    tin->last = triangle;
}

void tarn_tin_insert(TarnTin *tin, int x, int y)
{
    if (tin->inserted[y * tin->size.width + x])
        return;
    TarnTinPoint point = {(int16_t)x, (int16_t)y};
    uint32_t triangle = tin->last;
    for (uint32_t k = 0; k < 3;)
        if (side_of_edge(tin, 3 * triangle + k++, point) < 0) {
            triangle = tin->twins[3 * triangle + k - 1] / 3;
            k = 0;
        }
    split(tin, triangle, point);
}

/* A float's bits rise with it, and these first ones make eight classes to each doubling. */
static uint32_t class_of(float error_m)
{
    uint32_t bits = 0;
    memcpy(&bits, &error_m, sizeof bits);
    return bits >> 20;
}

static void push_miss(TarnTin *tin, Miss miss)
{
    uint32_t class = class_of(miss.error_m);
    if (!tin->misses[class])
        tin->misses[class] = g_array_new(FALSE, FALSE, sizeof miss);
    g_array_append_val(tin->misses[class], miss);
    tin->worst_class = MAX(tin->worst_class, class);
}

static bool pop_miss(TarnTin *tin, uint32_t least_class, Miss *miss)
{
    for (; tin->worst_class >= least_class; tin->worst_class--) {
        GArray *misses = tin->misses[tin->worst_class];
        if (misses && misses->len) {
            *miss = g_array_index(misses, Miss, misses->len - 1);
            g_array_set_size(misses, misses->len - 1);
            return true;
        }
    }
    return false;
}

/* Narrows a row's columns to those on or to the left of the edge from a to b. */
static void clip_row(TarnTinPoint a, TarnTinPoint b, int y, int columns[2])
{
    int rise = b.y - a.y;
    int reach = (b.x - a.x) * (y - a.y) + rise * a.x; /* x × rise may not exceed this */
    if (rise > 0)
        columns[1] = MIN(columns[1], reach / rise);
    else if (rise < 0)
        columns[0] = MAX(columns[0], (reach + rise + 1) / rise);
}

static void search(TarnTin *tin, uint32_t triangle)
{
    TarnTinPoint p[3];
    double z[3];
    for (uint32_t k = 0; k < 3; k++) {
        p[k] = point_of(tin, tin->corners[3 * triangle + k]);
        z[k] = tin->heights[(size_t)p[k].y * tin->stride + (size_t)p[k].x];
    }
    Miss miss = {0, triangle, ++tin->stamps[triangle]};
    int area = side_of(p[0], p[1], p[2]);
    if (area == 1) /* by Pick's theorem it holds no other sample */
        return;
    double per_x = ((z[1] - z[0]) * (p[2].y - p[0].y) - (z[2] - z[0]) * (p[1].y - p[0].y)) / area;
    double per_y = ((z[2] - z[0]) * (p[1].x - p[0].x) - (z[1] - z[0]) * (p[2].x - p[0].x)) / area;
    double worst = 1e-9;
    int bottom = MAX(p[0].y, MAX(p[1].y, p[2].y));
    for (int y = MIN(p[0].y, MIN(p[1].y, p[2].y)); y <= bottom; y++) {
        int columns[2] = {0, tin->size.width - 1};
        for (int k = 0; k < 3; k++)
            clip_row(p[k], p[(k + 1) % 3], y, columns);
        const float *row = tin->wanted + y * tin->size.width;
        double start = z[0] + per_y * (y - p[0].y) - per_x * p[0].x;
        for (int x = columns[0]; x <= columns[1]; x++) {
            double error = fabs(start + per_x * x - row[x]);
            if (error > worst) {
                worst = error;
                miss.sample = (TarnTinPoint){(int16_t)x, (int16_t)y};
                miss.error_m = (float)(error * (1 + 1e-7)); /* never rounded down */
            }
        }
    }
    if (miss.error_m > 0)
        push_miss(tin, miss);
}

static void search_waiting(TarnTin *tin)
{
    for (guint i = 0; i < tin->waiting->len; i++)
        search(tin, g_array_index(tin->waiting, uint32_t, i));
    g_array_set_size(tin->waiting, 0);
}

void tarn_tin_refine(TarnTin *tin, double error_m)
{
    g_autoptr(GArray) tolerated = g_array_new(FALSE, FALSE, sizeof(Miss));
    search_waiting(tin);
    for (Miss miss; pop_miss(tin, MAX(class_of((float)error_m), 1), &miss);) {
        if (miss.stamp != tin->stamps[miss.triangle])
            continue;
        if (miss.error_m <= error_m) {
            g_array_append_val(tolerated, miss);
            continue;
        }
        split(tin, miss.triangle, miss.sample);
        search_waiting(tin);
    }
    for (guint i = 0; i < tolerated->len; i++)
        push_miss(tin, g_array_index(tolerated, Miss, i));
}

void tarn_tin_ignore(TarnTin *tin, int x, int y)
{
    tin->wanted[y * tin->size.width + x] = NAN;
}

TarnTin *tarn_tin_new(TarnGrid size, const float *heights, size_t stride)
{
    g_assert(tarn_grid_longer(size) <= TARN_TIN_CELLS + 1);
    size_t count = tarn_grid_count(size);
    TarnTin *tin = g_new(TarnTin, 1);
    *tin = (TarnTin){size,
                     heights,
                     stride,
                     g_new(float, count),
                     g_new0(bool, count),
                     g_array_new(FALSE, FALSE, sizeof(TarnTinPoint)),
                     g_new(uint32_t, 6 * count),
                     g_new(uint32_t, 6 * count),
                     g_new0(uint32_t, 2 * count),
                     .count = 2,
                     .waiting = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    int16_t east = (int16_t)(size.width - 1);
    int16_t south = (int16_t)(size.height - 1);
    for (int y = 0; y <= south; y++)
        for (int x = 0; x <= east; x++)
            tin->wanted[y * size.width + x] =
                x && y && x < east && y < south ? heights[(size_t)y * stride + (size_t)x] : NAN;
    TarnTinPoint corners[] = {{0, 0}, {east, 0}, {east, south}, {0, south}};
    for (int i = 0; i < 4; i++)
        add_point(tin, corners[i]);
    set_triangle(tin, 0, (Edge){2, 0, NONE}, 1);
    set_triangle(tin, 1, (Edge){0, 2, 0}, 3);
    return tin;
}

void tarn_tin_free(TarnTin *tin)
{
    g_free(tin->wanted);
    g_free(tin->inserted);
    g_array_unref(tin->points);
    g_free(tin->corners);
    g_free(tin->twins);
    g_free(tin->stamps);
    g_array_unref(tin->waiting);
    for (int i = 0; i < CLASSES; i++)
        g_clear_pointer(&tin->misses[i], g_array_unref);
    g_free(tin);
}

GArray *tarn_tin_points(const TarnTin *tin)
{
    return tin->points;
}

const uint32_t *tarn_tin_corners(const TarnTin *tin, guint *triangles)
{
    *triangles = tin->count;
    return tin->corners;
}
