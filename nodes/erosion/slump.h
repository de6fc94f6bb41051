/* The nearest surface to the ground that has its volume and no slope above the talus angle.
 *
 * It is found through the rock that has crossed each face between two samples (the dual problem,
 * after Chambolle 2004). So no volume can be lost, and a fine level can take back what a coarse one
 * carried too far, which leaves scree plane and its foot sharp. */
#pragma once

#include "nodes/erosion/pyramid.h"

typedef struct {
    TarnPlane east, south; /* the volume that has crossed each metre of a sample's faces */
    TarnPlane change;      /* of the height, in fixed point: its volume is exactly zero */
} TarnSlump;

/* One level, starting from the one before, or from zeros. The slope stays steeper than the talus
 * angle by the volume carried over reach_m², which is what limits how far rock goes. */
TarnSlump tarn_slump_level(TarnExpansion *expansion, int level, TarnPlane ground,
                           TarnPlane talus_deg, double reach_m, TarnSlump before);
