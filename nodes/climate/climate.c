#include "nodes/climate/air.h"
#include "nodes/filters/contour_distance.h"
#include "nodes/water/catchment.h"

static const TarnParam params[] = {
    {"latitude_deg", N_("Latitude"),
     N_("Of the world's middle; south is negative. It sets the warmth at sea level and where the "
        "sun stands."),
     .unit = "°", .initial = 48, .range = {-90, 90}},
    {"warmth_c", N_("Warmth"), N_("Is added to the temperature everywhere."), .unit = "°C",
     .range = {-100, 100}, .slider = {-20, 20}},
    {"wind_deg", N_("Wind from"), N_("Where the rain comes from, clockwise from north."),
     .unit = "°", .initial = 270, .range = {-360, 360}, .slider = {0, 360}},
    {"rain_mm", N_("Rain"), N_("What falls in a year on an open plain."), .unit = "mm",
     .initial = 900, .range = {0, 20000}, .slider = {50, 4000}, .logarithmic = true},

    {"lapse_c", N_("Cooling with height"),
     N_("For each 1000 m above sea level. The Earth has 6.5; more gives low mountains a tree line "
        "and snow."),
     .unit = "°C", .initial = 6.5, .range = {-20, 200}, .slider = {0, 30},
     .group = N_("Temperature")},
    {"exposure_c", N_("Sun exposure"),
     N_("How much colder ground is that the sun never reaches. Slopes that face it are warmer."),
     .unit = "°C", .initial = 3, .range = {0, 50}, .slider = {0, 10}, .group = N_("Temperature")},
    {"span_deg", N_("Latitudes spanned"),
     N_("From the south edge to the north edge. At 0 it is true to scale, 111 km a degree."),
     .unit = "°", .range = {0, 180}, .slider = {0, 60}, .group = N_("Temperature")},

    {"shadow_m", N_("Shadow height"), N_("A ridge this high halves the rain behind it."),
     .unit = "m", .initial = 450, .range = {1, 1e5}, .slider = {50, 3000}, .logarithmic = true,
     .group = N_("Rain")},
    {"recovery_m", N_("Shadow length"), N_("Over this distance the air regains most of its water."),
     .along_ground = true, LENGTH(12000), .group = N_("Rain")},
    {"lift", N_("Windward rain"), N_("How much more falls where the wind has to climb."),
     .initial = 3, .range = {0, 50}, .slider = {0, 10}, .group = N_("Rain")},
    {"drift_m", N_("Drift"),
     N_("How far the wind carries rain. It also passes over bumps much smaller than this."),
     .along_ground = true, LENGTH(500), .group = N_("Rain")},
    {"veer_deg", N_("Veering"), N_("How far the wind strays to each side, which softens shadows."),
     .unit = "°", .initial = 25, .range = {0, 90}, .group = N_("Rain")},

    {"flow_mm", N_("From flow"), N_("The water that valley floors gain from the land above them."),
     .unit = "mm", .initial = 900, .range = {0, 20000}, .slider = {0, 4000},
     .group = N_("Ground water")},
    {"shore_mm", N_("From open water"), N_("The water that ground gains beside the sea or a lake."),
     .unit = "mm", .initial = 400, .range = {0, 20000}, .slider = {0, 4000},
     .group = N_("Ground water")},
    {"shore_m", N_("Reach of open water"), N_("At this distance about a third of that is left."),
     .along_ground = true, LENGTH(150), .group = N_("Ground water")},

    {"variation", N_("Variation"),
     N_("Chance differences from place to place, which break woods into stands and clearings."),
     .initial = 1, .range = {0, 10}, .slider = {0, 3}, .group = N_("Variation")},
    {"variation_m", N_("Patch size"), N_("The size of the largest such patches."),
     .along_ground = true, LENGTH(450), .group = N_("Variation")},
    {"seed", N_("Seed"), N_("Each number gives other patches."), TARN_PARAM_SEED, .initial = 1,
     .group = N_("Variation")},
    SCALE_PARAM(24),
    GRID_PARAM(513, N_("The samples on which wind, shade and flow cross the whole world.")),
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"temperate", N_("Temperate"), JSON({"latitude_deg": 48, "rain_mm": 900})},
    {"alpine", N_("Alpine"), JSON({"rain_mm": 1100, "lapse_c": 11, "shadow_m": 900})},
    {"rain_shadow", N_("Wet side, dry side"),
     JSON({"latitude_deg": 33, "rain_mm": 800, "shadow_m": 250, "lift": 5})},
    {"tropical", N_("Tropical"), JSON({"latitude_deg": 12, "rain_mm": 2000, "wind_deg": 70})},
    {"desert", N_("Desert"), JSON({"latitude_deg": 27, "rain_mm": 160, "flow_mm": 1500})},
    {"polar", N_("Polar"), JSON({"latitude_deg": 64, "rain_mm": 450})},
    {0},
};
/* clang-format on */

static float number(const TarnExpansion *expansion, const char *key)
{
    return (float)tarn_expand_param(expansion, key);
}

/* On the node's own grid. */
static TarnPlane expand_rain(TarnExpansion *expansion, TarnPlane surface)
{
    TarnWind wind = {number(expansion, "wind_deg"), number(expansion, "veer_deg"),
                     number(expansion, "shadow_m"), number(expansion, "recovery_m"),
                     number(expansion, "lift"),     number(expansion, "drift_m")};
    TarnPlane felt =
        tarn_expand_blur(expansion, surface, wind.drift_m / 4, tarn_own_grid(expansion));
    return tarn_expand_rain(expansion, felt, wind);
}

/* The logarithm of the area that drains through a metre of contour, weighted by its rain. */
static TarnPlane expand_supply(TarnExpansion *expansion, TarnPlane rain)
{
    static const double seep_m = 18;
    TarnPlane area =
        tarn_catchment_under(expansion, tarn_expand_clamp(expansion, rain, 0, 4), 0).area_m2;
    return tarn_catchment_log_supply(expansion, area, seep_m);
}

static void expand(TarnExpansion *expansion)
{
    static const double least_depth_m = 0.01;
    TarnGrid grid = expansion->grid;
    double sea_m = expansion->world->sea_level_m;
    TarnPlane surface = tarn_expand_clamp(
        expansion, tarn_expand_input(expansion, "terrain", tarn_own_grid(expansion)), sea_m, 1e9);
    TarnPlane smoothed = tarn_terrain_at_scale(expansion);
    TarnFootprint stencil = tarn_footprint_local(1, 1);

    TarnPlane sunshine =
        tarn_expand_sunshine(expansion, surface, number(expansion, "latitude_deg"));
    TarnPlane temperature = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){
            "climate/temperature", .grid = grid,
            .inputs = {{tarn_expand_input(expansion, "terrain", grid)},
                       {smoothed, stencil},
                       {tarn_expand_resample(expansion, sunshine, grid, TARN_RESAMPLE_SMOOTH)},
                       {tarn_expand_input(expansion, "warmer", grid)}},
            .cost = 12,
            .params =
                "latitude_deg warmth_c lapse_c exposure_c span_deg variation variation_m seed"});

    TarnPlane rain = expand_rain(expansion, surface);
    TarnPlane rain_here = tarn_expand_resample(expansion, rain, grid, TARN_RESAMPLE_LINEAR);
    TarnPlane in_lakes = tarn_expand_is_wired(expansion, "water")
                             ? tarn_expand_contour_distance(expansion, "water", least_depth_m)
                             : tarn_expand_constant(expansion, -1e9f, grid);
    TarnPlane humidity = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){
            "climate/humidity", .grid = grid,
            .inputs = {{smoothed, stencil},
                       {temperature},
                       {rain_here},
                       {expand_supply(expansion, rain)},
                       {tarn_expand_contour_distance(expansion, "terrain", sea_m - least_depth_m)},
                       {in_lakes},
                       {tarn_expand_input(expansion, "damper", grid)}},
            .outputs = 2, .cost = 12});
    tarn_expand_output(expansion, "temperature", temperature);
    tarn_expand_output(expansion, "humidity", humidity);
    tarn_expand_output(expansion, "rainfall", tarn_plane_sibling(humidity, 1));
}

const TarnNodeType tarn_climate_type = {
    "climate",
    .label = N_("Climate"),
    .family = N_("Climate"),
    .keywords = "temperature humidity moisture rain shadow wind weather latitude precipitation",
    .help = N_("Works out the temperature from latitude, height and sun, and the humidity from "
               "wind-borne rain, flow and open water."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS(
        {"water", N_("Water"), N_("The depth or the mask of lakes and rivers."), .optional = true},
        {"warmer", N_("Warmer"), N_("Degrees to add, from paint or a terrain library."),
         .optional = true},
        {"damper", N_("Damper"), N_("Humidity to add, likewise."), .optional = true}),
    .outputs = PORTS({"temperature", N_("Temperature"), N_("The mean over a year."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "°C"},
                     {"humidity", N_("Humidity"),
                      N_("From 0 to 1. At 0.5, as much water arrives as could evaporate; deserts "
                         "lie below 0.2."),
                      .meaning = TARN_MEANS_MASK},
                     {"rainfall", N_("Rainfall"), N_("What falls in a year."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "mm"}),
    .params = params,
    .presets = presets,
    .expand = expand,
};
