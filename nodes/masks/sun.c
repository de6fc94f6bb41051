#include "nodes/masks/horizon.h"

static const TarnParam params[] = {
    {"span", N_("Span"), N_("One moment, or the mean from sunrise to sunset."),
     CHOICES({"moment", N_("One moment")}, {"day", N_("A whole day")})},
    {"azimuth_deg", N_("Azimuth"), N_("Where the sun stands, clockwise from north."), .unit = "°",
     .initial = 225, .range = {-360, 360}, .slider = {0, 360}, .shown_if = "span=moment"},
    {"elevation_deg", N_("Elevation"), N_("How high the sun stands."), .unit = "°", .initial = 20,
     .range = {0, 90}, .shown_if = "span=moment"},
    {"softness_deg", N_("Softness"),
     N_("The width of the sun's disc, which blurs the shadows' edges."), .unit = "°",
     .initial = 0.5, .range = {0, 45}, .slider = {0, 15}, .shown_if = "span=moment"},
    {"latitude_deg", N_("Latitude"), N_("North of the equator is positive."), .unit = "°",
     .initial = 46, .range = {-90, 90}, .shown_if = "span=day"},
    {"day", N_("Day of the year"),
     N_("80 and 266 are the equinoxes, and 172 is the northern midsummer."), TARN_PARAM_INTEGER,
     .initial = 80, .range = {1, 366}, .shown_if = "span=day"},
    {"moments", N_("Moments"), N_("How many times of day are summed."), TARN_PARAM_INTEGER,
     .initial = 16, .range = {2, TARN_MAX_SIGHTS}, .group = N_("Quality"), .shown_if = "span=day"},
    INVERT_PARAM,
    HORIZON_GRID_PARAM,
    {0},
};

static int list_day(const TarnNode *node, TarnSight sights[TARN_MAX_SIGHTS])
{
    static const double radian = G_PI / 180;
    double latitude = tarn_node_number(node, "latitude_deg") * radian;
    double declination =
        23.44 * radian * sin(2 * G_PI * (tarn_node_number(node, "day") - 80) / 365.25);
    double sunset = acos(CLAMP(-tan(latitude) * tan(declination), -1, 1));
    if (sunset == 0) { /* the polar night */
        sights[0] = (TarnSight){.elevation_deg = -90};
        return 1;
    }
    int count = (int)tarn_node_number(node, "moments");
    for (int i = 0; i < count; i++) {
        double hour = sunset * ((2 * i + 1.0) / count - 1);
        double east = -cos(declination) * sin(hour);
        double north =
            cos(latitude) * sin(declination) - sin(latitude) * cos(declination) * cos(hour);
        double up = sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(hour);
        double elevation = atan2(up, hypot(east, north));
        /* Each moment stands for a stretch of the arc, so its shadow is soft. */
        sights[i] = (TarnSight){atan2(east, north) / radian, elevation / radian,
                                MIN(2 * sunset / count, 2 * elevation) / radian};
    }
    return count;
}

static int list_sights(const TarnNode *node, TarnSight sights[TARN_MAX_SIGHTS])
{
    if (g_str_equal(tarn_node_text(node, "span"), "day"))
        return list_day(node, sights);
    sights[0] =
        (TarnSight){tarn_node_number(node, "azimuth_deg"), tarn_node_number(node, "elevation_deg"),
                    tarn_node_number(node, "softness_deg")};
    return 1;
}

static const TarnHorizonSum sum = {"masks/sun", 2, list_sights};

static void run(TarnRun *run)
{
    tarn_horizon_run(run, &sum);
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_outputs(expansion, tarn_expand_horizons(expansion, &sum, run));
}

const TarnNodeType tarn_sun_type = {
    "sun",
    .label = N_("Sun"),
    .family = N_("Masks"),
    .keywords = "shadow sunlight exposure insolation shade",
    .help = N_("Finds where the sun reaches, with the shadows that the land casts, at one moment "
               "or over a day."),
    .role = TARN_ROLE_ANALYSER,
    .outputs =
        PORTS({"out", N_("Sunlit"),
               N_("1 in sunlight and 0 in shadow. Over a day, the share of it spent in sunlight."),
               .meaning = TARN_MEANS_MASK},
              {"light", N_("Light"),
               N_("The direct light that falls on the ground: 1 where it faces the sun squarely."),
               .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
};
