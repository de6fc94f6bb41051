#include "nodes/paths/following.h"

#include "core/network/drape.h"
#include "nodes/products.h"

TarnPlane tarn_expand_followed(TarnExpansion *expansion, TarnPlane ground, double spacing_m)
{
    TarnPlane smooth =
        tarn_expand_blur(expansion, ground, spacing_m / 4, tarn_plane_grid(expansion, ground));
    return tarn_expand_held_ground(expansion, smooth);
}

static void drape(TarnRun *run)
{
    const double *spacing_m = run->args;
    tarn_run_yield_shapes(
        run, 0,
        tarn_paths_drape(tarn_run_shapes(run, 0), run->inputs[1].product->data, *spacing_m));
}

TarnPlane tarn_expand_drape(TarnExpansion *expansion, TarnPlane paths, TarnPlane ground,
                            double spacing_m)
{
    TarnPlane followed = tarn_expand_followed(expansion, ground, spacing_m);
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"paths/drape", drape, .inputs = {{paths}, {followed}},
                                              .args = TARN_ARGS(spacing_m), .generic = true,
                                              .products = true});
}
