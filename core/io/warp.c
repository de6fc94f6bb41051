#include "core/io/warp.h"

#include <string.h>

/* Columns and rows count from the first sample, which lies in the middle of its pixel. */
static void sample_to_crs(const double t[6], double point[2])
{
    double column = point[0] + 0.5;
    double row = point[1] + 0.5;
    point[0] = t[0] + t[1] * column + t[2] * row;
    point[1] = t[3] + t[4] * column + t[5] * row;
}

static void crs_to_sample(const double t[6], double point[2])
{
    double x = point[0] - t[0];
    double y = point[1] - t[3];
    double determinant = t[1] * t[5] - t[2] * t[4];
    point[0] = (t[5] * x - t[2] * y) / determinant - 0.5;
    point[1] = (t[1] * y - t[4] * x) / determinant - 0.5;
}

static void middle_of(const TarnRasterInfo *info, double point[2])
{
    point[0] = (info->grid.width - 1) / 2.0;
    point[1] = (info->grid.height - 1) / 2.0;
    sample_to_crs(info->transform, point);
}

/* Ground metres for each of Web Mercator's, at a row. */
static double mercator_scale(const TarnRasterInfo *info, double row)
{
    return 1 / cosh((info->transform[3] + info->transform[5] * row) / tarn_earth_radius_m);
}

static bool is_web_tile(const TarnRasterInfo *info)
{
    return info->place_by_name && info->crs.kind == TARN_CRS_MERCATOR;
}

bool tarn_raster_keeps_samples(const TarnRasterInfo *info)
{
    static const double most_distortion = 0.005;
    const double *t = info->transform;
    if (!tarn_raster_has_place(info))
        return true;
    if (is_web_tile(info))
        return fabs(mercator_scale(info, 0) / mercator_scale(info, info->grid.height / 2.0) - 1) <
               most_distortion;
    return info->crs.kind == TARN_CRS_TRUE_TO_SCALE && t[1] > 0 && t[2] == 0 && t[4] == 0 &&
           t[5] < 0;
}

static TarnWorld world_of_samples(const TarnRasterInfo *info)
{
    static const double usual_size_m = 8192;
    const double *t = info->transform;
    TarnGrid grid = info->grid;
    TarnWorld world = {.samples = grid};
    double cell_m = usual_size_m / (tarn_grid_longer(grid) - 1);
    double unit_m = is_web_tile(info) ? mercator_scale(info, grid.height / 2.0) : info->crs.unit_m;
    for (int axis = 0; axis < 2; axis++)
        world.size_m[axis] =
            (tarn_grid_side(grid, axis) - 1) * (t[1] > 0 ? fabs(t[axis ? 5 : 1]) * unit_m : cell_m);
    if (t[1] > 0)
        world.georeference = (TarnGeoreference){
            info->crs.text, {t[0] + t[1] / 2, t[3] + t[5] * (grid.height - 0.5)}, unit_m};
    return world;
}

enum { EDGE_POINTS = 17, OUTLINE_POINTS = 4 * EDGE_POINTS };

/* Pairs of points on opposite edges, by axis; and then the middle sample and two beside it. */
static void outline_of(const TarnRasterInfo *info, double (*points)[2])
{
    double last[] = {info->grid.width - 1, info->grid.height - 1};
    for (int i = 0; i < OUTLINE_POINTS; i++) {
        int axis = i / (2 * EDGE_POINTS);
        int along = i / 2 % EDGE_POINTS;
        points[i][axis] = i % 2 * last[axis];
        points[i][!axis] = last[!axis] * along / (EDGE_POINTS - 1);
    }
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 2; axis++)
            points[OUTLINE_POINTS + i][axis] = last[axis] / 2 + (i == axis + 1);
    for (int i = 0; i < OUTLINE_POINTS + 3; i++)
        sample_to_crs(info->transform, points[i]);
}

static double area_of(TarnBox box)
{
    return MAX(box.high[0] - box.low[0], 0) * MAX(box.high[1] - box.low[1], 0);
}

/* The largest upright box within the outline, so that no corner is left without data; unless the
 * raster is turned so far that this would lose most of it. */
static TarnBox box_within(double (*points)[2])
{
    TarnBox outer = TARN_NO_BOX;
    TarnBox inner = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    for (int i = 0; i < OUTLINE_POINTS; i++) {
        int axis = i / (2 * EDGE_POINTS);
        outer = tarn_box_union(outer, tarn_box_around(points[i][0], points[i][1], 0));
        inner.low[axis] = MAX(inner.low[axis], MIN(points[i][axis], points[i ^ 1][axis]));
        inner.high[axis] = MIN(inner.high[axis], MAX(points[i][axis], points[i ^ 1][axis]));
    }
    return area_of(inner) > area_of(outer) / 3 ? inner : outer;
}

static double three_digits(double number)
{
    double unit = pow(10, floor(log10(number)) - 2);
    return round(number / unit) * unit;
}

static bool fail_as_too_far(GError **error)
{
    return tarn_fail(error, _("its coordinates cannot be turned into the world's. It may lie far "
                              "away or span too much of the Earth; crop it first"));
}

static bool warped_world(const TarnRasterInfo *info, TarnWorld *world, GError **error)
{
    static const double most_side_m = 8e6;
    double points[OUTLINE_POINTS + 3][2];
    double middle[2];
    outline_of(info, points);
    middle_of(info, middle);
    *world = (TarnWorld){.georeference = {info->crs.text, .unit_m = info->crs.unit_m}};
    if (info->crs.kind != TARN_CRS_TRUE_TO_SCALE) {
        if (!tarn_crs_transform(info->crs.text, TARN_DEGREES, &middle, 1, error))
            return false;
        if (!(fabs(middle[1]) <= 90))
            return fail_as_too_far(error);
        world->georeference = (TarnGeoreference){tarn_crs_local(middle), .unit_m = 1};
        if (!tarn_crs_transform(info->crs.text, world->georeference.crs, points, OUTLINE_POINTS + 3,
                                error))
            return false;
    }
    for (int i = 0; i < OUTLINE_POINTS + 3; i++)
        if (isnan(points[i][0] + points[i][1]))
            return fail_as_too_far(error);
    double(*at)[2] = points + OUTLINE_POINTS;
    double cell = three_digits(MIN(hypot(at[1][0] - at[0][0], at[1][1] - at[0][1]),
                                   hypot(at[2][0] - at[0][0], at[2][1] - at[0][1])));
    TarnBox box = box_within(points);
    int sides[2];
    for (int axis = 0; axis < 2; axis++) {
        double steps = floor(box.high[axis] / cell) - ceil(box.low[axis] / cell);
        if (!(steps >= 0 && steps * cell < most_side_m && steps < G_MAXINT))
            return fail_as_too_far(error);
        world->georeference.origin[axis] = ceil(box.low[axis] / cell) * cell;
        world->size_m[axis] = MAX(steps, 1) * cell * world->georeference.unit_m;
        sides[axis] = (int)MAX(steps, 1) + 1;
    }
    world->samples = (TarnGrid){sides[0], sides[1]};
    return true;
}

/* Mirrored, or turned by right angles, so that its samples still lie on an upright grid. */
static bool is_upright(const TarnRasterInfo *info)
{
    const double *t = info->transform;
    return info->crs.kind == TARN_CRS_TRUE_TO_SCALE &&
           ((t[2] == 0 && t[4] == 0) || (t[1] == 0 && t[5] == 0));
}

static TarnWorld upright_world(const TarnRasterInfo *info)
{
    TarnGrid grid = info->grid;
    double ends[2][2] = {{0, 0}, {grid.width - 1, grid.height - 1}};
    sample_to_crs(info->transform, ends[0]);
    sample_to_crs(info->transform, ends[1]);
    TarnWorld world = {.samples =
                           info->transform[1] != 0 ? grid : (TarnGrid){grid.height, grid.width},
                       .georeference = {info->crs.text, .unit_m = info->crs.unit_m}};
    for (int axis = 0; axis < 2; axis++) {
        world.georeference.origin[axis] = MIN(ends[0][axis], ends[1][axis]);
        world.size_m[axis] = fabs(ends[1][axis] - ends[0][axis]) * info->crs.unit_m;
    }
    return world;
}

bool tarn_raster_own_world(const TarnRasterInfo *info, TarnWorld *world, GError **error)
{
    if (tarn_raster_keeps_samples(info))
        *world = world_of_samples(info);
    else if (is_upright(info))
        *world = upright_world(info);
    else if (!warped_world(info, world, error))
        return false;
    if (tarn_grid_longer(world->samples) > TARN_MAX_SAMPLES)
        world->samples = tarn_world_grid(world, TARN_MAX_SAMPLES);
    return true;
}

bool tarn_warp_reprojects(const TarnRasterInfo *info, const TarnWorld *world)
{
    return info->crs.text && world->georeference.crs &&
           !g_str_equal(info->crs.text, world->georeference.crs);
}

static size_t place_count(int steps)
{
    return (size_t)(steps + 1) * (size_t)(steps + 1);
}

size_t tarn_warp_bytes(const TarnWarp *warp)
{
    return sizeof *warp + place_count(warp->steps) * sizeof warp->places[0];
}

/* Over the world and margin times as much to each side, holding its own metres. */
static TarnWarp *new_mesh(const TarnWorld *world, double margin, bool curved)
{
    static const double step_m = 1000; /* over which the curve strays by a few centimetres */
    double longer_m = MAX(world->size_m[0], world->size_m[1]) * (1 + 2 * margin);
    int steps = curved ? (int)CLAMP(longer_m / step_m, 12, 192) : 1;
    TarnWarp *warp = g_malloc0(tarn_warp_bytes(&(TarnWarp){.steps = steps}));
    warp->steps = steps;
    for (int axis = 0; axis < 2; axis++) {
        warp->box.low[axis] = -margin * world->size_m[axis];
        warp->box.high[axis] = (1 + margin) * world->size_m[axis];
        for (size_t i = 0; i < place_count(steps); i++) {
            size_t index = axis ? i / (size_t)(steps + 1) : i % (size_t)(steps + 1);
            warp->places[i][axis] =
                world->size_m[axis] * ((double)index / steps * (1 + 2 * margin) - margin);
        }
    }
    return warp;
}

static TarnWarp *try_warp(const TarnRasterInfo *info, const TarnWorld *world, double margin,
                          GError **error)
{
    bool curved = tarn_warp_reprojects(info, world);
    g_autofree TarnWarp *warp = new_mesh(world, margin, curved);
    size_t count = place_count(warp->steps);
    for (size_t i = 0; i < count; i++)
        tarn_world_to_crs(&world->georeference, warp->places[i]);
    if (curved &&
        !tarn_crs_transform(world->georeference.crs, info->crs.text, warp->places, count, error))
        return NULL;
    /* Longitudes must not jump within the mesh, and may run to 360° in the file. */
    double middle[2];
    middle_of(info, middle);
    double longitude = middle[0] + remainder(warp->places[count / 2][0] - middle[0], 360);
    for (size_t i = 0; i < count; i++) {
        double *place = warp->places[i];
        if (curved && info->crs.kind == TARN_CRS_DEGREES)
            place[0] = longitude + remainder(place[0] - longitude, 360);
        crs_to_sample(info->transform, place);
        if (!isfinite(place[0] + place[1])) {
            fail_as_too_far(error);
            return NULL;
        }
    }
    return g_steal_pointer(&warp);
}

TarnWarp *tarn_warp_new(const TarnRasterInfo *info, const TarnWorld *world, GError **error)
{
    if (!tarn_raster_has_place(info) || world->georeference.unit_m == 0) {
        TarnWarp *warp = new_mesh(world, 0, false);
        for (int i = 0; i < 4; i++) {
            warp->places[i][0] = i % 2 * (info->grid.width - 1);
            warp->places[i][1] = (i < 2) * (info->grid.height - 1);
        }
        return warp;
    }
    TarnWarp *warp = try_warp(info, world, 0.5, NULL); /* with room to be moved by hand */
    return warp ? warp : try_warp(info, world, 0, error);
}

void tarn_warp_to_raster(const TarnWarp *warp, double point[2])
{
    int cell[2];
    double t[2];
    for (int axis = 0; axis < 2; axis++) {
        double place = (point[axis] - warp->box.low[axis]) /
                       (warp->box.high[axis] - warp->box.low[axis]) * warp->steps;
        cell[axis] = place > 0 ? (int)MIN(place, warp->steps - 1) : 0;
        t[axis] = place - cell[axis];
    }
    const double(*south)[2] = warp->places + cell[1] * (warp->steps + 1) + cell[0];
    const double(*north)[2] = south + warp->steps + 1;
    for (int axis = 0; axis < 2; axis++) {
        double east = south[1][axis] - south[0][axis];
        double twist = north[1][axis] - north[0][axis] - east;
        point[axis] = south[0][axis] + t[0] * east + t[1] * (north[0][axis] - south[0][axis]) +
                      CLAMP(t[0], 0, 1) * CLAMP(t[1], 0, 1) * twist;
    }
}

/* By Newton's method. */
void tarn_warp_to_world(const TarnWarp *warp, double point[2])
{
    enum { ROUNDS = 6 };
    double step = (warp->box.high[0] - warp->box.low[0]) / 1024;
    double guess[] = {(warp->box.low[0] + warp->box.high[0]) / 2,
                      (warp->box.low[1] + warp->box.high[1]) / 2};
    for (int round = 0; round < ROUNDS; round++) {
        double at[3][2] = {
            {guess[0], guess[1]}, {guess[0] + step, guess[1]}, {guess[0], guess[1] + step}};
        for (int i = 0; i < 3; i++)
            tarn_warp_to_raster(warp, at[i]);
        double slopes[] = {at[0][0], at[1][0] - at[0][0], at[2][0] - at[0][0],
                           at[0][1], at[1][1] - at[0][1], at[2][1] - at[0][1]};
        double move[] = {point[0], point[1]};
        crs_to_sample(slopes, move);
        for (int axis = 0; axis < 2 && isfinite(move[0] + move[1]); axis++)
            guess[axis] += (move[axis] + 0.5) * step;
    }
    memcpy(point, guess, sizeof guess);
}
