#include "core/build/sheet.h"

#include <math.h>

TarnSheet tarn_sheet_whole(TarnGrid grid)
{
    return (TarnSheet){grid, {1, 1}, true, grid, {0, 0}, {1, 1}};
}

static void set_side(TarnGrid *grid, int axis, int side)
{
    *(axis ? &grid->height : &grid->width) = side;
}

static bool check_region(const TarnWorld *world, const TarnExtent *region, GError **error)
{
    const double *from = region->corner_m;
    double to[] = {from[0] + region->size_m[0], from[1] + region->size_m[1]};
    for (int axis = 0; axis < 2; axis++)
        if (region->size_m[axis] <= 0 || from[axis] < 0 ||
            region->size_m[axis] > world->size_m[axis] - from[axis])
            return tarn_fail(error,
                             _("The region from %g, %g to %g, %g must be a rectangle within the "
                               "world, which is %g × %g m."),
                             from[0], from[1], to[0], to[1], world->size_m[0], world->size_m[1]);
    return true;
}

static bool fail_as_too_fine(GError **error, int most)
{
    return tarn_fail(error,
                     _("At this size the whole world would be more than %d samples across. Build "
                       "the region at a size of at most %d, or enlarge it."),
                     TARN_MAX_SAMPLES, most);
}

/* Moves the region, by about a sample, onto the samples of a grid over the world. */
static bool snap_region(const TarnWorld *world, const TarnExtent *region, TarnSheet *sheet,
                        GError **error)
{
    for (int axis = 0; axis < 2; axis++) {
        int steps = tarn_grid_side(sheet->samples, axis) - 1;
        double all = round(steps * world->size_m[axis] / region->size_m[axis]);
        if (all >= TARN_MAX_SAMPLES)
            return fail_as_too_fine(
                error,
                (int)((tarn_grid_longer(sheet->samples) - 1) * (TARN_MAX_SAMPLES - 1.0) / all) + 1);
        double before = MIN(round(region->corner_m[axis] / world->size_m[axis] * all), all - steps);
        set_side(&sheet->grid, axis, (int)all + 1);
        sheet->first[axis] = axis ? all - steps - before : before;
    }
    return true;
}

bool tarn_sheet_for_profile(const TarnWorld *world, const TarnNode *profile, TarnSheet *sheet,
                            GError **error)
{
    if (profile->problem)
        return tarn_fail(error, "%s: %s", tarn_node_title(profile), profile->problem);
    TarnExtent region = {0};
    bool in_region = tarn_profile_region(profile, region.corner_m, region.size_m);
    if (in_region && !check_region(world, &region, error))
        return false;
    if (tarn_profile_size(profile, world) == 1)
        return tarn_fail(error, _("The size is 1, but must be at least %d."), TARN_MIN_SAMPLES);

    TarnGrid samples;
    if (!tarn_target_samples(profile, world, &samples, error))
        return false;
    *sheet = tarn_sheet_whole(samples);
    sheet->tiles = tarn_profile_tiles(profile);
    sheet->shared = tarn_sheet_tile_count(sheet) == 1 || tarn_profile_shares_edges(profile);
    return !in_region || snap_region(world, &region, sheet, error);
}

static bool resize_axis(const TarnSheet *sheet, int axis, int side, TarnSheet *resized,
                        GError **error)
{
    int tiles = tarn_grid_side(sheet->tiles, axis);
    int64_t old_steps = tarn_grid_side(sheet->samples, axis) - 1;
    int64_t old_all = tarn_grid_side(sheet->grid, axis) - 1;
    if ((old_steps + !sheet->shared) % tiles != 0)
        return tarn_fail(error,
                         _("A size of its own needs equal tiles, but %d samples do not "
                           "divide into %d. Change the build's size or its tiles."),
                         (int)old_steps + 1, tiles);
    int64_t steps =
        sheet->shared ? MAX((side - 1) / tiles, 1) * tiles : MAX(side / tiles, 2) * tiles - 1;
    int64_t all = (old_all * steps + old_steps - 1) / old_steps;
    if (all >= TARN_MAX_SAMPLES)
        return fail_as_too_fine(error, (int)((TARN_MAX_SAMPLES - 1) * old_steps / old_all) + 1);
    set_side(&resized->samples, axis, (int)steps + 1);
    set_side(&resized->grid, axis, (int)all + 1);
    resized->first[axis] = sheet->first[axis] * (double)all / (double)old_all;
    resized->stride[axis] = (double)(old_steps * all) / (double)(old_all * steps);
    return true;
}

bool tarn_sheet_resized(const TarnSheet *sheet, int size, TarnSheet *resized, GError **error)
{
    *resized = *sheet;
    int longer = tarn_grid_longer(sheet->samples);
    for (int axis = 0; axis < 2 && size != longer; axis++) {
        double share = (tarn_grid_side(sheet->samples, axis) - 1.0) / (longer - 1);
        if (!resize_axis(sheet, axis, (int)lround((size - 1) * share) + 1, resized, error))
            return false;
    }
    return true;
}

bool tarn_sheet_equal(const TarnSheet *a, const TarnSheet *b)
{
    return tarn_grid_equal(a->samples, b->samples) && tarn_grid_equal(a->tiles, b->tiles) &&
           a->shared == b->shared && tarn_grid_equal(a->grid, b->grid) &&
           a->first[0] == b->first[0] && a->first[1] == b->first[1];
}

bool tarn_sheet_is_exact(const TarnSheet *sheet)
{
    return sheet->stride[0] == 1 && sheet->stride[1] == 1 &&
           sheet->first[0] == floor(sheet->first[0]) && sheet->first[1] == floor(sheet->first[1]);
}

TarnRect tarn_sheet_tile(const TarnSheet *sheet, int tile)
{
    int width = sheet->samples.width - sheet->shared;
    int height = sheet->samples.height - sheet->shared;
    int column = tile % sheet->tiles.width;
    int row = tile / sheet->tiles.width;
    int x = column * width / sheet->tiles.width;
    int y = row * height / sheet->tiles.height;
    return (TarnRect){x, y, (column + 1) * width / sheet->tiles.width - x + sheet->shared,
                      (row + 1) * height / sheet->tiles.height - y + sheet->shared};
}

TarnRect tarn_sheet_to_grid(const TarnSheet *sheet, TarnRect rect)
{
    int left = (int)floor(sheet->first[0] + rect.x * sheet->stride[0]);
    int top = (int)floor(sheet->first[1] + rect.y * sheet->stride[1]);
    int right = (int)ceil(sheet->first[0] + (rect.x + rect.width - 1) * sheet->stride[0]);
    int bottom = (int)ceil(sheet->first[1] + (rect.y + rect.height - 1) * sheet->stride[1]);
    return tarn_rect_intersect((TarnRect){left, top, right - left + 1, bottom - top + 1},
                               tarn_grid_rect(sheet->grid));
}

TarnExtent tarn_sheet_extent(const TarnSheet *sheet, const TarnWorld *world, TarnRect rect)
{
    double all[] = {sheet->grid.width - 1, sheet->grid.height - 1};
    double steps[] = {(rect.width - 1) * sheet->stride[0], (rect.height - 1) * sheet->stride[1]};
    double before[] = {sheet->first[0] + rect.x * sheet->stride[0],
                       all[1] - sheet->first[1] - rect.y * sheet->stride[1] - steps[1]};
    TarnExtent extent;
    for (int axis = 0; axis < 2; axis++) {
        extent.corner_m[axis] = before[axis] * world->size_m[axis] / all[axis];
        extent.size_m[axis] = steps[axis] == all[axis]
                                  ? world->size_m[axis]
                                  : steps[axis] * world->size_m[axis] / all[axis];
        extent.step_m[axis] = sheet->stride[axis] * world->size_m[axis] / all[axis];
    }
    return extent;
}

TarnWorld tarn_world_cropped(const TarnWorld *world, const TarnExtent *extent)
{
    TarnWorld part = *world;
    double unit_m = world->georeference.unit_m > 0 ? world->georeference.unit_m : 1;
    for (int axis = 0; axis < 2; axis++) {
        part.size_m[axis] = extent->size_m[axis];
        part.georeference.origin[axis] += extent->corner_m[axis] / unit_m;
    }
    return part;
}
