#include "nodes/filters/affine.h"

/* The kernel's arguments: each row gives one coordinate of the source's sample from (x, y, 1). */
typedef struct {
    float rows[2][4];
    int32_t beyond, unused;
} SampleMap;

enum { BEYOND = 6 }; /* a footprint's numbers are the two rows, and then this */

static void span_needed(const float *map, size_t axis, TarnRect rect, int side, int *start,
                        int *count)
{
    const float *row = map + 3 * axis;
    double middle = row[0] * (rect.x + (rect.width - 1) / 2.0) +
                    row[1] * (rect.y + (rect.height - 1) / 2.0) + row[2];
    double reach = (fabs(row[0]) * (rect.width - 1) + fabs(row[1]) * (rect.height - 1)) / 2;
    /* The spline's taps, and the kernel's rounding. */
    double margin = 3 + 1e-6 * (fabs(row[2]) + fabs(middle) + reach);
    double first = floor(middle - reach - margin);
    double last = ceil(middle + reach + margin);
    if ((int)map[BEYOND] == TARN_BEYOND_MIRROR) {
        double folded_first = MIN(first, 2.0 * (side - 1) - last);
        last = MAX(last, -first);
        first = folded_first;
    } else if ((int)map[BEYOND] == TARN_BEYOND_TILE && (first < 0 || last >= side)) {
        first = 0;
        last = side;
    }
    *start = (int)CLAMP(first, 0, MAX(side - 3, 0));
    *count = (int)CLAMP(last, MIN(2, side - 1), side - 1) - *start + 1;
}

static TarnRect needs(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                      TarnGrid input)
{
    TarnRect needed;
    span_needed(footprint->numbers, 0, rect, input.width, &needed.x, &needed.width);
    span_needed(footprint->numbers, 1, rect, input.height, &needed.y, &needed.height);
    return needed;
}

static TarnRect spreads(const TarnFootprint *footprint, TarnRect rect, TarnGrid output,
                        TarnGrid input)
{
    return tarn_grid_rect(output);
}

static TarnFootprint mapped_footprint(const SampleMap *map)
{
    static const TarnFootprintRule rule = {needs, spreads};
    const float *x = map->rows[0];
    const float *y = map->rows[1];
    return (TarnFootprint){&rule,
                           .numbers = {x[0], x[1], x[2], y[0], y[1], y[2], (float)map->beyond}};
}

TarnPlane tarn_expand_affine(TarnExpansion *expansion, TarnPlane plane, const TarnAffine *map,
                             TarnBeyond beyond)
{
    const TarnWorld *world = expansion->world;
    /* Rows run south from the north edge. */
    double step_m[2] = {tarn_world_step_m(world, expansion->grid, 0),
                        -tarn_world_step_m(world, expansion->grid, 1)};
    double corner_m[2] = {0, world->size_m[1]};
    SampleMap args = {.beyond = (int32_t)beyond};
    for (int i = 0; i < 2; i++) {
        double offset_m = map->from[i] - corner_m[i];
        for (int k = 0; k < 2; k++) {
            args.rows[i][k] = (float)(map->matrix[i][k] * step_m[k] / step_m[i]);
            offset_m += map->matrix[i][k] * (corner_m[k] - map->to[k]);
        }
        args.rows[i][2] = (float)(offset_m / step_m[i]);
    }
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"filters/affine", .grid = expansion->grid,
                                              .inputs = {{plane, mapped_footprint(&args)}},
                                              .args = TARN_ARGS(args), .cost = 8});
}
