#include "nodes/node.h"

static const TarnParam params[] = {
    SEED_PARAM,
    {"feature_m", N_("Feature size"), N_("About how far apart the largest hills stand."),
     .along_ground = true, .unit = "m", .initial = 3000, .range = {0.1, 1e6}, .slider = {20, 20000},
     .logarithmic = true},
    {"height_m", N_("Height"),
     N_("From the lowest possible value to the highest. Use 1 for a mask."), .unit = "m",
     .initial = 1000, .range = {-1e5, 1e5}, .slider = {0, 4000}},
    {"base_m", N_("Base"), N_("The lowest possible value."), .unit = "m", .range = {-1e5, 1e5},
     .slider = {-2000, 2000}},
    {"form", N_("Form"), N_("How the octaves add up."),
     CHOICES({"fractal", N_("Fractal")}, {"ridged", N_("Ridged")}, {"billow", N_("Billow")},
             {"damped", N_("Slope-damped")})},
    {"basis", N_("Basis"), N_("The pattern of each octave."),
     CHOICES({"gradient", N_("Gradient")}, {"simplex", N_("Simplex")}, {"value", N_("Value")},
             {"cellular", N_("Cellular")}),
     .group = N_("Detail")},
    {"roughness", N_("Roughness"), N_("Each octave's height as a share of the one before."),
     .initial = 0.47, .range = {0, 1}, .slider = {0.2, 0.8}, .group = N_("Detail")},
    {"octaves", N_("Octaves"), N_("How many scales of detail. Those finer than the grid fade out."),
     TARN_PARAM_INTEGER, .initial = 12, .range = {1, 16}, .group = N_("Detail")},
    {"lacunarity", N_("Lacunarity"), N_("How many times finer each octave is."), .initial = 2,
     .range = {1.2, 4}, .group = N_("Detail")},
    {"warp", N_("Warp"), N_("Bends the pattern into swirls and folds."), .range = {0, 4},
     .slider = {0, 1.5}, .group = N_("Shape")},
    {"stretch", N_("Stretch"), N_("Draws the features out along the direction."), .initial = 1,
     .range = {1, 50}, .slider = {1, 8}, .group = N_("Shape")},
    {"angle_deg", N_("Direction"), N_("Turns the pattern, clockwise from north."), .unit = "°",
     .range = {-360, 360}, .slider = {0, 180}, .group = N_("Shape"), .shown_if = "seamless=false"},
    {"seamless", N_("Seamless"),
     N_("Makes opposite edges match, so that the world can repeat. Rounds the feature size to "
        "fit."),
     TARN_PARAM_TOGGLE, .group = N_("Shape")},
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"mountains", N_("Mountains"),
     JSON({"form": "ridged", "feature_m": 5000, "height_m": 1800, "warp": 0.3})},
    {"hills", N_("Hills"), JSON({"feature_m": 1800, "height_m": 280, "roughness": 0.38})},
    {"bumps", N_("Fine bumps"), JSON({"feature_m": 120, "height_m": 16, "base_m": -8})},
    {"mask", N_("Patchy mask"), JSON({"feature_m": 600, "height_m": 1, "roughness": 0.62})},
    {0},
};
/* clang-format on */

enum { COST = 8, STRIP = 8 }; /* the strip is as in the kernel */

/* Strips start at whole multiples of their length, whatever the tile. */
static void run_strips(TarnRun *run)
{
    int32_t rows[] = {run->rect.y, run->rect.y + run->rect.height};
    TarnRect strips = {run->rect.x, rows[0] / STRIP, run->rect.width,
                       (rows[1] - 1) / STRIP - rows[0] / STRIP + 1};
    tarn_run_pass(run, &(TarnPass){"generators/noise_strips",
                                   strips,
                                   {run->outputs[0]},
                                   .args = TARN_ARGS(rows),
                                   .cost = COST * STRIP});
}

static void expand(TarnExpansion *expansion)
{
    const TarnNode *node = expansion->node;
    bool usual = g_str_equal(tarn_node_text(node, "basis"), "gradient") &&
                 g_str_equal(tarn_node_text(node, "form"), "fractal") &&
                 tarn_node_number(node, "seamless") == 0 && tarn_node_number(node, "warp") == 0;
    TarnStageSpec spec = {"generators/noise", usual ? run_strips : NULL, expansion->grid,
                          .cost = COST};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_noise_type = {
    "noise",
    .label = N_("Noise"),
    .family = N_("Generators"),
    .keywords = "perlin fractal fbm ridged",
    .help = N_("Fractal noise: the usual start of a terrain, and a way to roughen one or a mask."),
    .outputs = PORTS(HEIGHT_OUTPUT),
    .params = params,
    .presets = presets,
    .expand = expand,
};
