/* A whole field on the processor, read at places in metres. Beyond the world, its edge repeats. */
#pragma once

#include "core/base/grid.h"

typedef struct {
    TarnGrid grid;
    double step_m[2];
    float *samples; /* north row first */
} TarnGround;

TarnGround *tarn_ground_new(const TarnWorld *world, TarnGrid grid, float *samples); /* takes them */
void tarn_ground_free(TarnGround *ground);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnGround, tarn_ground_free)

/* Bilinear. */
static inline double tarn_ground_at(const TarnGround *ground, double x_m, double y_m)
{
    int width = ground->grid.width;
    int height = ground->grid.height;
    double x = CLAMP(x_m / ground->step_m[0], 0, width - 1);
    double y = CLAMP(height - 1 - y_m / ground->step_m[1], 0, height - 1);
    int column = MIN((int)x, width - 2);
    int row = MIN((int)y, height - 2);
    const float *north = ground->samples + (size_t)row * (size_t)width + column;
    const float *south = north + width;
    x -= column;
    y -= row;
    return (north[0] * (1 - x) + north[1] * x) * (1 - y) + (south[0] * (1 - x) + south[1] * x) * y;
}

/* The rise per metre east and north, over a step to each side. */
void tarn_ground_gradient(const TarnGround *ground, double x_m, double y_m, double gradient[2]);
