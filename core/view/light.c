/* The viewport's shadows and sky light, as a node, so that they are cached like all else. */
#include "core/eval/resample.h"
#include "core/view/scene.h"

const char *const tarn_light_type_key = "_light";

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = expansion->grid;
    TarnPlane ground = tarn_expand_input(expansion, "terrain", grid);
    TarnStageSpec spec = {"view/sunlight", .grid = grid,
                          .inputs = {{ground, tarn_footprint_global()}}, .cost = 50};
    tarn_expand_output(expansion, "sun", tarn_expand_stage(expansion, &spec));
    spec.name = "view/skylight";
    spec.cost = 24;
    spec.generic = true; /* it outlasts a move of the sun */
    tarn_expand_output(expansion, "sky", tarn_expand_stage(expansion, &spec));
}

static const TarnNodeType light_type = {
    "_light",
    .label = N_("Light"),
    .role = TARN_ROLE_PLAIN,
    .inputs = (const TarnPort[]){{"terrain", .optional = true}, {0}},
    .outputs = (const TarnPort[]){{"sun"}, {"sky"}, {0}},
    .params = (const TarnParam[]){{"azimuth_deg", .range = {-720, 720}},
                                  {"elevation_deg", .range = {-90, 90}},
                                  {0}},
    .expand = expand,
};

void tarn_view_register(void)
{
    tarn_registry_add(&light_type);
}
