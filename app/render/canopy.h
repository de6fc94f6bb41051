/* Crowds as seen from above: the terrain takes their colour where they are too small to draw. */
#pragma once

#include "app/render/clusters.h"

typedef struct {
    GLuint texture; /* sRGB times the cover, and the cover */
    float radius_m; /* of its usual member; 0 if there is none */
} TarnCanopy;

/* Binds it to the active unit. */
void tarn_canopy_paint(TarnCanopy *canopy, const TarnClusters *clusters, const TarnWorld *world);
