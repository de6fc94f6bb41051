#include "nodes/erosion/extremes.h"

TarnPlane tarn_extremes(TarnExpansion *expansion, TarnPlane plane, int32_t radius)
{
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/extremes", .grid = tarn_plane_grid(expansion, plane),
                                    .inputs = {{plane, tarn_footprint_local(radius, radius)}},
                                    .outputs = 2, .args = TARN_ARGS(radius),
                                    .cost = (float)(2 * radius * radius), .generic = true});
}
