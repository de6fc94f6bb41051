#include "nodes/files/raster_stages.h"

#include "core/base/parallel.h"

#include <string.h>

enum { VALID = -1 };

static const char keys_read[] = "-low_m -high_m"; /* which a later stage applies */

typedef struct {
    int32_t plane, level;
} Args;

static const TarnPyramid *pyramid_of(const TarnPlacedRaster *placed, int plane)
{
    const TarnSamples *samples = placed->samples;
    return plane == VALID ? samples->valid : samples->planes[samples->planes[plane] ? plane : 0];
}

static void check_disk(TarnRun *run, const TarnPyramid *pyramid)
{
    g_autoptr(GError) cause = NULL;
    if (pyramid && !tarn_pyramid_check(pyramid, &cause))
        tarn_run_fail(run, _("Cannot read %s: %s."), tarn_node_text(run->node, "path"),
                      cause->message);
}

/* A file whose samples span the world exactly goes to the device as it is, to be resampled there.
 */

static void upload(TarnRun *run)
{
    const Args *args = run->args;
    const TarnPyramid *pyramid = pyramid_of(run->resource->data, args->plane);
    for (TarnRect band = {0}; tarn_next_band(run->rect, &band) && tarn_run_goes_on(run);) {
        g_autofree float *samples = tarn_sheet_get(pyramid->levels[args->level], band);
        tarn_run_write(run, run->outputs[0], band, samples, (size_t)band.width);
    }
    check_disk(run, pyramid);
}

/* The world's corners and the middles of its edges, as columns and rows. */
static void locate_world(const TarnExpansion *expansion, double points[3][3][2])
{
    TarnAdjustment adjustment = tarn_adjustment_of(expansion->node, expansion->world);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            points[row][column][0] = expansion->world->size_m[0] * column / 2;
            points[row][column][1] = expansion->world->size_m[1] * (2 - row) / 2;
            tarn_placed_locate(expansion->resource->data, &adjustment, points[row][column]);
        }
}

static bool spans_world(const TarnExpansion *expansion)
{
    static const double tolerance = 1e-3;
    const TarnPlacedRaster *placed = expansion->resource->data;
    TarnAdjustment adjustment = tarn_adjustment_of(expansion->node, expansion->world);
    TarnGrid grid = placed->header->source->info.grid;
    double points[3][3][2];
    locate_world(expansion, points);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (fabs(points[row][column][0] - (grid.width - 1.0) * column / 2) > tolerance ||
                fabs(points[row][column][1] - (grid.height - 1.0) * row / 2) > tolerance)
                return false;
    return !tarn_adjustment_crops(&adjustment) && tarn_grid_longer(grid) <= TARN_MAX_SAMPLES;
}

static TarnPlane uploaded(TarnExpansion *expansion, int plane, TarnGrid grid)
{
    enum { MODEST_SIDE = 4097 }; /* up to which a preview averages every sample */
    const TarnPyramid *pyramid = pyramid_of(expansion->resource->data, plane);
    if (!pyramid)
        return tarn_expand_constant(expansion, 1, grid);
    Args args = {plane};
    TarnGrid from = tarn_sheet_grid(pyramid->levels[0]);
    bool large = tarn_grid_count(from) > (size_t)MODEST_SIDE * MODEST_SIDE;
    while (large && args.level + 1 < pyramid->count && from.width > 4 * (grid.width - 1) &&
           from.height > 4 * (grid.height - 1))
        from = tarn_sheet_grid(pyramid->levels[++args.level]);
    bool linear =
        plane == VALID || args.level > 0 || tarn_grid_longer(from) >= 2 * tarn_grid_longer(grid);
    TarnPlane values = tarn_expand_stage(
        expansion, &(TarnStageSpec){"import/upload", upload, from, .args = TARN_ARGS(args),
                                    .cost = 2, .params = keys_read});
    return tarn_expand_resample(expansion, values, grid,
                                linear ? TARN_RESAMPLE_LINEAR : TARN_RESAMPLE_CUBIC);
}

/* Any other is sampled on the processor, where places keep double precision. */

/* The columns and rows that count. An edge of the file is that of its pixels, not of its samples.
 */
static TarnBox kept_box(const TarnPlacedRaster *placed, const TarnAdjustment *adjustment)
{
    static const double rounding = 1e-6;
    TarnGrid grid = placed->header->source->info.grid;
    TarnBox shares = {{adjustment->kept.low[0], 1 - adjustment->kept.high[1]},
                      {adjustment->kept.high[0], 1 - adjustment->kept.low[1]}};
    TarnBox box;
    for (int axis = 0; axis < 2; axis++) {
        double last = tarn_grid_side(grid, axis) - 1;
        box.low[axis] = shares.low[axis] > 0 ? shares.low[axis] * last - rounding : -0.5;
        box.high[axis] = shares.high[axis] < 1 ? shares.high[axis] * last + rounding : last + 0.5;
    }
    return box;
}

bool tarn_raster_fills_world(const TarnExpansion *expansion)
{
    TarnAdjustment adjustment = tarn_adjustment_of(expansion->node, expansion->world);
    TarnBox kept = kept_box(expansion->resource->data, &adjustment);
    double points[3][3][2];
    locate_world(expansion, points);
    for (int k = 0; k < 9; k++)
        if (!tarn_box_touches(kept,
                              tarn_box_around(points[k / 3][k % 3][0], points[k / 3][k % 3][1], 0)))
            return false;
    return true;
}

typedef struct {
    const TarnRun *run;
    const TarnPlacedRaster *placed;
    TarnAdjustment adjustment;
    TarnBox kept; /* from the window's corner */
    TarnSampling how;
    TarnRect band;
    float *values;
} Sampling;

static const TarnGrid block_size = {128, 128};

static void sample_block(size_t index, void *data)
{
    const Sampling *self = data;
    TarnRect block = tarn_rect_tile(self->band, block_size, index);
    const TarnRun *run = self->run;
    int plane = ((const Args *)run->args)->plane;
    const TarnPyramid *pyramid = pyramid_of(self->placed, plane);
    size_t count = tarn_rect_count(block);
    g_autofree double(*places)[2] = g_malloc0_n(count, sizeof *places);
    g_autofree float *values = g_new(float, count);
    double step_m[] = {tarn_world_step_m(run->world, run->grid, 0),
                       tarn_world_step_m(run->world, run->grid, 1)};
    size_t i = 0;
    for (int y = block.y; y < block.y + block.height; y++)
        for (int x = block.x; x < block.x + block.width; x++, i++) {
            places[i][0] = x * step_m[0];
            places[i][1] = (run->grid.height - 1 - y) * step_m[1];
            tarn_placed_locate(self->placed, &self->adjustment, places[i]);
            places[i][0] -= self->placed->samples->window.x;
            places[i][1] -= self->placed->samples->window.y;
            values[i] = 1;
        }
    if (pyramid)
        tarn_pyramid_sample(pyramid, &self->how, (const double(*)[2])places, count, values);
    for (i = 0; plane == VALID && i < count; i++)
        if (!tarn_box_touches(self->kept, tarn_box_around(places[i][0], places[i][1], 0)))
            values[i] = 0;
    for (size_t row = 0; row < (size_t)block.height; row++)
        memcpy(self->values + (row + (size_t)(block.y - self->band.y)) * (size_t)self->band.width +
                   (size_t)(block.x - self->band.x),
               values + row * (size_t)block.width, (size_t)block.width * sizeof(float));
}

static void sample(TarnRun *run)
{
    const Args *args = run->args;
    const TarnPlacedRaster *placed = run->resource->data;
    Sampling self = {run, placed, tarn_adjustment_of(run->node, run->world),
                     .how = {args->level, args->plane != VALID}};
    TarnRect window = placed->samples->window;
    self.kept = kept_box(placed, &self.adjustment);
    for (int axis = 0; axis < 2; axis++) {
        double last = (axis ? window.height : window.width) - 1;
        self.kept.low[axis] -= axis ? window.y : window.x;
        self.kept.high[axis] -= axis ? window.y : window.x;
        self.how.kept.low[axis] = CLAMP(self.kept.low[axis], 0, last);
        self.how.kept.high[axis] = CLAMP(self.kept.high[axis], 0, last);
    }
    while (tarn_next_band(run->rect, &self.band) && tarn_run_goes_on(run)) {
        g_autofree float *values = self.values = g_new(float, tarn_rect_count(self.band));
        tarn_parallel_for(tarn_rect_tile_count(self.band, block_size), sample_block, &self, NULL,
                          NULL);
        tarn_run_write(run, run->outputs[0], self.band, values, (size_t)self.band.width);
    }
    check_disk(run, pyramid_of(placed, args->plane));
}

/* The level whose samples lie about as far apart as the grid's. */
static int level_for(const TarnExpansion *expansion, TarnGrid grid)
{
    double points[3][3][2];
    locate_world(expansion, points);
    double across = hypot(points[1][2][0] - points[1][0][0], points[1][2][1] - points[1][0][1]) /
                    (grid.width - 1);
    double down = hypot(points[2][1][0] - points[0][1][0], points[2][1][1] - points[0][1][1]) /
                  (grid.height - 1);
    double ratio = MAX(MIN(across, down), MAX(across, down) / 4);
    return (int)CLAMP(floor(log2(ratio * 1.25)), 0, TARN_MAX_LEVELS - 1);
}

static TarnPlane on_grid(TarnExpansion *expansion, int plane, TarnGrid grid)
{
    if (spans_world(expansion))
        return uploaded(expansion, plane, grid);
    Args args = {plane, level_for(expansion, grid)};
    return tarn_expand_stage(expansion, &(TarnStageSpec){"import/sample", sample, grid,
                                                         .args = TARN_ARGS(args), .cost = 8,
                                                         .params = keys_read});
}

TarnPlane tarn_expand_raster(TarnExpansion *expansion, int plane)
{
    return on_grid(expansion, plane, expansion->grid);
}

TarnPlane tarn_expand_raster_valid(TarnExpansion *expansion)
{
    return on_grid(expansion, VALID, expansion->grid);
}

TarnPlane tarn_expand_raster_cover(TarnExpansion *expansion)
{
    double sigma_m = tarn_expand_param(expansion, "feather_m") / 2.5;
    TarnPlane valid = tarn_expand_raster_valid(expansion);
    if (sigma_m == 0)
        return valid;
    TarnPlane blurred = tarn_expand_blur(
        expansion, on_grid(expansion, VALID, tarn_expand_grid_for_reach(expansion, 3 * sigma_m)),
        sigma_m, expansion->grid);
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"files/feather", .grid = expansion->grid,
                                              .inputs = {{valid}, {blurred}}, .generic = true});
}
