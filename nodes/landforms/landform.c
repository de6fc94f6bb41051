#include "nodes/landforms/landform.h"

void tarn_expand_sunken_landform(TarnExpansion *expansion)
{
    const TarnNodeType *type = expansion->node->type;
    TarnPlane cut = tarn_expand_stage(
        expansion, &(TarnStageSpec){type->kernel, .grid = expansion->grid,
                                    .outputs = type->output_count, .cost = type->cost});
    tarn_expand_outputs(expansion, cut);
    if (tarn_expand_is_wired(expansion, "in"))
        return;
    double plain_m = expansion->world->sea_level_m + 1.1 * tarn_expand_param(expansion, "depth_m");
    tarn_expand_output(expansion, "out", tarn_expand_scaled(expansion, cut, 1, plain_m));
}
