#include "core/eval/resample.h"

#include <math.h>

enum { GAUSSIAN = TARN_RESAMPLE_SMOOTH + 1 };

static int common_divisor(int a, int b)
{
    while (b) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* width is the kernel's scale in the plane's samples: its sigma, if it is a Gaussian. */
static TarnPlane filter_axis(TarnExpansion *expansion, TarnPlane plane, int axis, int side, int how,
                             double width)
{
    static const double supports[] = {0.5, 1, 2, 2, 3};
    TarnGrid from = tarn_plane_grid(expansion, plane);
    int from_side = tarn_grid_side(from, axis);
    int divisor = common_divisor(from_side - 1, side - 1);
    int radius = (int)MIN(ceil(supports[how] * width), 14000); /* software devices cut long loops */
    struct {
        int32_t axis, how, from_steps, to_steps, from_last, radius;
        float width;
    } args = {axis,   how,         (from_side - 1) / divisor, (side - 1) / divisor, from_side - 1,
              radius, (float)width};
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){
            how == GAUSSIAN ? "core/gaussian" : "core/resample",
            .grid = axis ? (TarnGrid){from.width, side} : (TarnGrid){side, from.height},
            .inputs = {{plane, tarn_footprint_local(axis ? 0 : radius, axis ? radius : 0)}},
            .args = TARN_ARGS(args), .cost = (float)radius, .generic = true});
}

static TarnPlane resample_axis(TarnExpansion *expansion, TarnPlane plane, int axis, int side,
                               TarnResampling how)
{
    int from_side = tarn_grid_side(tarn_plane_grid(expansion, plane), axis);
    double ratio = how == TARN_RESAMPLE_NEAREST ? 1 : (from_side - 1.0) / (side - 1);
    return from_side == side ? plane
                             : filter_axis(expansion, plane, axis, side, (int)how, MAX(ratio, 1));
}

TarnPlane tarn_expand_resample(TarnExpansion *expansion, TarnPlane plane, TarnGrid grid,
                               TarnResampling how)
{
    for (int axis = 0; axis < 2; axis++)
        plane = resample_axis(expansion, plane, axis, tarn_grid_side(grid, axis), how);
    return plane;
}

/* A wide blur is computed only at every few samples, and a B-spline fills in between. */
TarnPlane tarn_expand_blur(TarnExpansion *expansion, TarnPlane plane, double sigma_m, TarnGrid grid)
{
    static const double samples_per_sigma = 1.5;
    for (int axis = 0; axis < 2; axis++) {
        double size_m = expansion->world->size_m[axis];
        int side = tarn_grid_side(grid, axis);
        double step_m =
            tarn_world_step_m(expansion->world, tarn_plane_grid(expansion, plane), axis);
        double steps = MAX(ceil(size_m / MAX(sigma_m, 1e-9) * samples_per_sigma), 8);
        double variance = sigma_m * sigma_m;
        if (steps <= 0.6 * (side - 1)) {
            side = (int)steps + 1;
            variance -= pow(size_m / steps, 2) / 3; /* what the B-spline adds */
        }
        double width = sqrt(variance) / step_m;
        plane = width < 0.2 ? resample_axis(expansion, plane, axis, side, TARN_RESAMPLE_LINEAR)
                            : filter_axis(expansion, plane, axis, side, GAUSSIAN, width);
    }
    return tarn_expand_resample(expansion, plane, grid, TARN_RESAMPLE_SMOOTH);
}

TarnGrid tarn_expand_grid_for_reach(const TarnExpansion *expansion, double reach_m)
{
    enum { MOST_HALO = 128, LEAST_STEPS = 1024 };
    const TarnWorld *world = expansion->world;
    double most_steps = MOST_HALO * MAX(world->size_m[0], world->size_m[1]) / MAX(reach_m, 1e-9);
    int asked = tarn_grid_longer(expansion->grid) - 1;
    if (asked <= MAX(most_steps, 1.5 * LEAST_STEPS))
        return expansion->grid;
    int steps = LEAST_STEPS;
    while (2 * steps <= most_steps)
        steps *= 2;
    return tarn_world_grid(world, steps + 1);
}

TarnPlane tarn_expand_blurred_input(TarnExpansion *expansion, const char *port, double sigma_m)
{
    TarnGrid source = tarn_expand_grid_for_reach(expansion, 3 * sigma_m);
    return tarn_expand_blur(expansion, tarn_expand_input(expansion, port, source), sigma_m,
                            expansion->grid);
}

TarnPlane tarn_expand_sum(TarnExpansion *expansion, TarnPlane a, double a_weight, TarnPlane b,
                          double b_weight, double offset)
{
    if (a_weight == 1 && b_weight == 0 && offset == 0)
        return a;
    float args[] = {(float)a_weight, (float)b_weight, (float)offset};
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){b_weight == 0 ? "core/scale" : "core/sum",
                                              .grid = tarn_plane_grid(expansion, a),
                                              .inputs = {{a}, {b_weight == 0 ? (TarnPlane){0} : b}},
                                              .args = TARN_ARGS(args), .generic = true});
}

TarnPlane tarn_expand_scaled(TarnExpansion *expansion, TarnPlane plane, double gain, double offset)
{
    return tarn_expand_sum(expansion, plane, gain, plane, 0, offset);
}

TarnPlane tarn_expand_clamp(TarnExpansion *expansion, TarnPlane plane, double low, double high)
{
    float range[] = {(float)low, (float)high};
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"core/clamp", .grid = tarn_plane_grid(expansion, plane),
                         .inputs = {{plane}}, .args = TARN_ARGS(range), .generic = true});
}
