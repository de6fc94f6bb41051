/* Blades on the materials that have the grass texture, for as far as one can tell them from it. */
#pragma once

#include "app/render/instances.h"
#include "app/render/renderer.h"

typedef struct {
    TarnInstances tufts;
    float reach_m;
} TarnMeadow;

/* Sows it round the eye, but not under the others. Returns whether there is any to draw. */
bool tarn_meadow_update(TarnMeadow *meadow, const TarnFrame *frame, const TarnInstances *others);
