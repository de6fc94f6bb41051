#include "nodes/products.h"

static void hold_ground(TarnRun *run)
{
    TarnGround *ground = tarn_run_ground(run, 0);
    if (ground)
        tarn_run_yield(run, 0, ground, tarn_grid_count(ground->grid) * sizeof(float),
                       (GDestroyNotify)tarn_ground_free);
}

TarnPlane tarn_expand_held_ground(TarnExpansion *expansion, TarnPlane ground)
{
    TarnStageSpec spec = {"products/ground", hold_ground, .inputs = {{ground}}, .generic = true,
                          .products = true};
    return ground.stage ? tarn_expand_stage(expansion, &spec) : ground;
}

static void append(TarnRun *run)
{
    TarnShapes *both = tarn_shapes_new(tarn_run_shapes(run, 0)->type);
    tarn_shapes_append(both, tarn_run_shapes(run, 0));
    tarn_shapes_append(both, tarn_run_shapes(run, 1));
    tarn_run_yield_shapes(run, 0, both);
}

TarnPlane tarn_expand_appended(TarnExpansion *expansion, TarnPlane first, TarnPlane second)
{
    TarnStageSpec spec = {"products/append", append, .inputs = {{first}, {second}}, .generic = true,
                          .products = true};
    return tarn_expand_stage(expansion, &spec);
}
