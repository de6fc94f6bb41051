#include "nodes/paths/following.h"

#include "core/network/drape.h"

static void keep_ground(TarnRun *run)
{
    TarnGround *ground = tarn_run_ground(run, 0);
    if (ground)
        tarn_run_yield(run, 0, ground, tarn_grid_count(ground->grid) * sizeof(float),
                       (GDestroyNotify)tarn_ground_free);
}

TarnPlane tarn_expand_followed(TarnExpansion *expansion, TarnPlane ground, double spacing_m)
{
    TarnPlane smooth =
        tarn_expand_blur(expansion, ground, spacing_m / 4, tarn_plane_grid(expansion, ground));
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"paths/followed", keep_ground, .inputs = {{smooth}},
                                              .generic = true, .products = true});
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
