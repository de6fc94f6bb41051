/* Stages that many nodes need: resampling, blurring and arithmetic. Positions come from integer
 * ratios, so a tile gets the same values as the whole. */
#pragma once

#include "core/eval/stage.h"

typedef enum {
    TARN_RESAMPLE_NEAREST, /* for labels */
    TARN_RESAMPLE_LINEAR,  /* never leaves the input's range */
    TARN_RESAMPLE_CUBIC,   /* keeps detail; for heights */
    TARN_RESAMPLE_SMOOTH,  /* a B-spline: no creases, slightly blurred */
} TarnResampling;

/* Returns plane itself if it is on that grid already. Going coarser averages. */
TarnPlane tarn_expand_resample(TarnExpansion *expansion, TarnPlane plane, TarnGrid grid,
                               TarnResampling how);

/* A Gaussian blur of plane, onto any grid. Its cost hardly grows with sigma_m. */
TarnPlane tarn_expand_blur(TarnExpansion *expansion, TarnPlane plane, double sigma_m,
                           TarnGrid grid);

/* The grid on which to read an input with this reach: the requested one, unless that would make a
 * tile's halo too large; then a coarser level that is anchored to the world. */
TarnGrid tarn_expand_grid_for_reach(const TarnExpansion *expansion, double reach_m);

/* An input, blurred, on the requested grid. */
TarnPlane tarn_expand_blurred_input(TarnExpansion *expansion, const char *port, double sigma_m);

/* a * a_weight + b * b_weight + offset, on a's grid. */
TarnPlane tarn_expand_sum(TarnExpansion *expansion, TarnPlane a, double a_weight, TarnPlane b,
                          double b_weight, double offset);

TarnPlane tarn_expand_scaled(TarnExpansion *expansion, TarnPlane plane, double gain, double offset);
TarnPlane tarn_expand_clamp(TarnExpansion *expansion, TarnPlane plane, double low, double high);
