#include "core/base/grid.h"

#include <math.h>

bool tarn_world_check(const TarnWorld *world, GError **error)
{
    static const double least_m = 0.01;
    static const double most_m = 1e8;
    for (int axis = 0; axis < 2; axis++) {
        if (!(world->size_m[axis] >= least_m && world->size_m[axis] <= most_m))
            return tarn_fail(error, _("The world's size_m is %g, but must be from %g to %.0f."),
                             world->size_m[axis], least_m, most_m);
        int side = tarn_grid_side(world->samples, axis);
        if (side < TARN_MIN_SAMPLES || side > TARN_MAX_SAMPLES)
            return tarn_fail(error, _("The world's samples is %d, but must be from %d to %d."),
                             side, TARN_MIN_SAMPLES, TARN_MAX_SAMPLES);
    }
    if (!(fabs(world->sea_level_m) <= 1e5))
        return tarn_fail(error, _("The world's sea_level_m is %g, but must be within 100000 of 0."),
                         world->sea_level_m);
    return true;
}

bool tarn_world_equal(const TarnWorld *a, const TarnWorld *b)
{
    const TarnGeoreference *p = &a->georeference;
    const TarnGeoreference *q = &b->georeference;
    return a->size_m[0] == b->size_m[0] && a->size_m[1] == b->size_m[1] &&
           tarn_grid_equal(a->samples, b->samples) && a->sea_level_m == b->sea_level_m &&
           p->crs == q->crs && p->origin[0] == q->origin[0] && p->origin[1] == q->origin[1] &&
           p->unit_m == q->unit_m;
}

static TarnGrid grid_in_proportion(double east, double north, int longer_side)
{
    double steps = (longer_side - 1) / MAX(east, north);
    return (TarnGrid){MAX((int)lround(east * steps), 1) + 1,
                      MAX((int)lround(north * steps), 1) + 1};
}

TarnGrid tarn_world_grid(const TarnWorld *world, int longer_side)
{
    return grid_in_proportion(world->size_m[0], world->size_m[1], longer_side);
}

TarnGrid tarn_world_sized(const TarnWorld *world, int longer_side)
{
    return longer_side == tarn_grid_longer(world->samples) ? world->samples
                                                           : tarn_world_grid(world, longer_side);
}

double tarn_world_step_m(const TarnWorld *world, TarnGrid grid, int axis)
{
    return world->size_m[axis] / (tarn_grid_side(grid, axis) - 1);
}

static TarnRect from_corners(int left, int top, int right, int bottom)
{
    return (TarnRect){left, top, right - left, bottom - top};
}

bool tarn_rect_contains(TarnRect outer, TarnRect inner)
{
    return inner.x >= outer.x && inner.y >= outer.y &&
           inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

TarnRect tarn_rect_union(TarnRect a, TarnRect b)
{
    if (tarn_rect_is_empty(a))
        return b;
    if (tarn_rect_is_empty(b))
        return a;
    return from_corners(MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x + a.width, b.x + b.width),
                        MAX(a.y + a.height, b.y + b.height));
}

TarnRect tarn_rect_intersect(TarnRect a, TarnRect b)
{
    TarnRect both = from_corners(MAX(a.x, b.x), MAX(a.y, b.y), MIN(a.x + a.width, b.x + b.width),
                                 MIN(a.y + a.height, b.y + b.height));
    return tarn_rect_is_empty(both) ? (TarnRect){0} : both;
}

TarnRect tarn_rect_grow(TarnRect rect, int x, int y, TarnGrid grid)
{
    TarnRect grown = {rect.x - x, rect.y - y, rect.width + 2 * x, rect.height + 2 * y};
    return tarn_rect_intersect(grown, tarn_grid_rect(grid));
}

static void map_span(int *start, int *count, int from_side, int to_side)
{
    if (from_side == to_side)
        return;
    int64_t from = from_side - 1;
    int64_t to = to_side - 1;
    int first = (int)(*start * to / from);
    int last = (int)(((*start + *count - 1) * to + from - 1) / from);
    *start = first;
    *count = last - first + 1;
}

TarnRect tarn_rect_map(TarnRect rect, TarnGrid from, TarnGrid to)
{
    map_span(&rect.x, &rect.width, from.width, to.width);
    map_span(&rect.y, &rect.height, from.height, to.height);
    return rect;
}

static size_t tiles_along(int length, int tile)
{
    return (size_t)((length + tile - 1) / tile);
}

size_t tarn_rect_tile_count(TarnRect rect, TarnGrid tile)
{
    return tiles_along(rect.width, tile.width) * tiles_along(rect.height, tile.height);
}

TarnRect tarn_rect_tile(TarnRect rect, TarnGrid tile, size_t index)
{
    size_t columns = tiles_along(rect.width, tile.width);
    TarnRect whole = {rect.x + (int)(index % columns) * tile.width,
                      rect.y + (int)(index / columns) * tile.height, tile.width, tile.height};
    return tarn_rect_intersect(whole, rect);
}
