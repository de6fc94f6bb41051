#include "core/geometry/ground.h"

TarnGround *tarn_ground_new(const TarnWorld *world, TarnGrid grid, float *samples)
{
    TarnGround *ground = g_new(TarnGround, 1);
    *ground = (TarnGround){
        grid, {tarn_world_step_m(world, grid, 0), tarn_world_step_m(world, grid, 1)}, samples};
    return ground;
}

void tarn_ground_free(TarnGround *ground)
{
    g_free(ground->samples);
    g_free(ground);
}

void tarn_ground_gradient(const TarnGround *ground, double x_m, double y_m, double gradient[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double step_m = ground->step_m[axis];
        double size_m = step_m * (tarn_grid_side(ground->grid, axis) - 1);
        double low[] = {x_m, y_m};
        double high[] = {x_m, y_m};
        double middle = CLAMP(low[axis], 0, size_m);
        low[axis] = MAX(middle - step_m, 0);
        high[axis] = MIN(middle + step_m, size_m);
        gradient[axis] =
            (tarn_ground_at(ground, high[0], high[1]) - tarn_ground_at(ground, low[0], low[1])) /
            (high[axis] - low[axis]);
    }
}
