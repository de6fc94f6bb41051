/* What strokes and their dabs share. Only core/paint includes this. */
#pragma once

#include "core/paint/brush.h"

struct TarnStroke {
    TarnNode *node; /* as the stroke found it */
    TarnPaint *paint;
    TarnStroke *shadow; /* repeats its dabs on the layer's smoothing; or NULL */
    TarnBrush brush;
    TarnBeneath beneath;
    int level, values; /* the latter counts the channels before the coverage */
    TarnDabSpacer spacer;
    bool begun;
    uint32_t dabs;
    double start_m[2];
    float start_value[3];
};

/* Only a ramp's two ends differ. */
typedef struct {
    TarnStroke *stroke;
    double from_m[2], to_m[2];
    double radius_m, falloff, strength, turn[2];
    float from_value[3], to_value[3];
    TarnRect window; /* of smoothing: some cells, and the paint that would make them smooth */
    float *smoothed;
} Dab;

void dab_apply(Dab *dab);
double dab_random_angle(uint32_t bits);
double brush_grain_m(const TarnBrush *brush);

/* What lies beneath, where the layer's smoothing has this coverage. */
float stroke_beneath_at(const TarnBeneath *beneath, int channel, const double place_m[2],
                        float smoothing);
