#include "nodes/outlines/outline.h"

static const TarnParam params[] = {
    {"grow_m", N_("Grow"), N_("Moves the mask's edge outward, or inward if it is negative."),
     .along_ground = true, .unit = "m", .range = {-1e5, 1e5}, .slider = {-50, 50}},
    {"softness_m", N_("Softness"), N_("The width of the edge. At 0 it is one sample wide."),
     .along_ground = true, .unit = "m", .range = {0, 1e5}, .slider = {0, 200}},
    OUTLINE_WIDTH_PARAM,
    INVERT_PARAM,
    {"reach_m", N_("Reach"), N_("The output Distance stops growing at this, inside and outside."),
     .along_ground = true, LENGTH(500), .group = N_("Distance")},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = expansion->grid;
    double reach_m = fabs(tarn_expand_param(expansion, "grow_m")) +
                     tarn_expand_param(expansion, "softness_m") / 2 +
                     MAX(tarn_world_step_m(expansion->world, grid, 0),
                         tarn_world_step_m(expansion->world, grid, 1));
    TarnPlane near = tarn_expand_outline_distance(expansion, reach_m);
    TarnStageSpec spec = {"outlines/outline_mask", .grid = grid,
                          .inputs = {{near}, {tarn_plane_sibling(near, 1)}}};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
    tarn_expand_output(
        expansion, "distance",
        tarn_expand_outline_distance(expansion, tarn_expand_param(expansion, "reach_m")));
}

const TarnNodeType tarn_outline_mask_type = {
    "outline_mask",
    .label = N_("Outline mask"),
    .family = N_("Outlines"),
    .keywords = "rasterise rasterize polygon vector area path signed distance sdf fill",
    .help =
        N_("Selects the ground that areas, paths or points cover, with smooth edges, and measures "
           "the distance to their outline. Holes stay open."),
    .initial_blend = "max",
    .inputs = PORTS(SHAPES_INPUT(N_("The areas, paths or points to select."))),
    .outputs =
        PORTS(MASK_OUTPUT, {"distance", N_("Distance"), N_("From the outline; negative inside."),
                            .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
