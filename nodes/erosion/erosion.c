#include "nodes/erosion/fluvial.h"

static const TarnParam params[] = {
    {"strength", N_("Strength"), N_("How long the rivers work."), .initial = 1, .range = {0, 4},
     .slider = {0, 3}},
    {"feature_m", N_("Feature size"), N_("The size of the largest valleys that it carves."),
     .along_ground = true, .unit = "m", .initial = 2048, .range = {1, 1e6}, .slider = {100, 10000},
     .logarithmic = true},
    {"down_cutting", N_("Down-cutting"), N_("How much deeper large rivers cut than small streams."),
     .initial = 0.6, .range = {0, 1}},
    {"sediment", N_("Sediment"), N_("How much settles, as flat valley floors, fans and scree."),
     .initial = 0.35, .range = {0, 1}},
    {"talus_deg", N_("Talus angle"), N_("Slopes steeper than this give way."), .unit = "°",
     .initial = 36, .range = {5, 85}, .slider = {15, 70}},
    {"keep_shape", N_("Keep shape"), N_("How far the land rises again to the input's large forms."),
     .initial = 0.7, .range = {0, 1}},
    {"detail", N_("Gullies"), N_("How deeply the smallest streams score the slopes."),
     .initial = 0.5, .range = {0, 1}},
    {"rounding", N_("Rounding"), N_("Soil creep, which softens ridges."), .range = {0, 1}},
    SEED_PARAM,
    FLUVIAL_GRID_PARAM,
    {0},
};

// clang-format off
static const TarnPreset presets[] = {
    {"alpine", N_("Alpine"),
     JSON({"strength": 1.6, "feature_m": 4096, "down_cutting": 0.7, "sediment": 0.4,
           "talus_deg": 48, "keep_shape": 0.9, "detail": 0.4})},
    {"badlands", N_("Badlands"),
     JSON({"strength": 0.8, "feature_m": 512, "down_cutting": 0.6, "sediment": 0.3,
           "talus_deg": 46, "keep_shape": 0.5, "detail": 0.9})},
    {"rolling_hills", N_("Rolling hills"),
     JSON({"strength": 1.3, "down_cutting": 0.3, "feature_m": 1024, "sediment": 0.5,
           "talus_deg": 30, "keep_shape": 0.3, "detail": 0.25, "rounding": 0.7})},
    {"desert", N_("Desert"),
     JSON({"strength": 1.5, "feature_m": 1500, "down_cutting": 0.5, "sediment": 1,
           "talus_deg": 44, "keep_shape": 0.4, "detail": 0.7})},
    {0},
};
// clang-format on

static TarnPlane input_on(TarnExpansion *expansion, TarnGrid grid)
{
    return tarn_expand_input(expansion, "in", grid);
}

static void expand(TarnExpansion *expansion)
{
    TarnFluvial settings = {(uint32_t)tarn_expand_param(expansion, "seed"),
                            tarn_expand_param(expansion, "strength"),
                            tarn_expand_param(expansion, "feature_m"),
                            tarn_expand_param(expansion, "down_cutting"),
                            tarn_expand_param(expansion, "sediment"),
                            tarn_expand_param(expansion, "keep_shape"),
                            tarn_expand_param(expansion, "rounding"),
                            tarn_expand_param(expansion, "detail"),
                            tarn_expand_param(expansion, "talus_deg")};
    TarnLand land = tarn_fluvial_expand(expansion, &settings, input_on);
    TarnPlane change = tarn_expand_sum(expansion, land.height, 1, land.input, -1, 0);
    tarn_expand_output(expansion, "out", tarn_add_change(expansion, change));
    tarn_fluvial_outputs(expansion, land);
}

const TarnNodeType tarn_erosion_type = {
    "erosion",
    .label = N_("Erosion"),
    .family = N_("Erosion"),
    .keywords = "hydraulic fluvial river valley rain",
    .help =
        N_("Rivers carve branching valleys and sharp ridges, and lay down valley floors. A larger "
           "build adds finer gullies and moves no valley. Water ends at the sea."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(FLUVIAL_INPUTS),
    .outputs = PORTS(HEIGHT_OUTPUT, FLUVIAL_OUTPUTS),
    .params = params,
    .presets = presets,
    .expand = expand,
};
