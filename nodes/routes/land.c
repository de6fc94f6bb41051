#include "nodes/routes/land.h"

#define BRIDGE_RATE 11.0
#define TUNNEL_RATE 22.0

void tarn_land_prepare(TarnLand *land)
{
    const TarnRouteRules *rules = &land->rules;
    /* Just under 5 m, or three times that, so that exported points lie as far apart as they may. */
    double longest_m = 4.9 / tarn_norm(1, rules->max_grade);
    land->spacing_m =
        rules->min_radius_m < 150 ? MIN(rules->min_radius_m / 3, longest_m) : 3 * longest_m;
    /* The limits must still hold for those points when they are rounded to a millimetre. */
    double step_m = MIN(land->spacing_m, longest_m) * 0.8;
    double curvature = 1 / rules->min_radius_m;
    land->fit_curvature = MAX(0.99 * curvature - 0.0025 / (step_m * step_m), 0.7 * curvature);
    land->search_curvature = 0.92 * land->fit_curvature;
    land->fit_grade = MAX(0.985 * rules->max_grade - 0.0012 / step_m, 0.7 * rules->max_grade);
    land->search_grade = 0.96 * land->fit_grade;

    double bend_m = MAX(rules->bend_m, 1.2 * rules->min_radius_m) * exp2(2 - 4 * rules->curviness);
    land->bend_m = sqrt(MAX(rules->turn_cost, 0.01)) * bend_m;
    land->clear_m = rules->width_m / 2 + 2;
    land->apart_m = land->clear_m + MAX(6 * rules->width_m, 25);
}

static void meet(const TarnLand *land, TarnSpot *spot, TarnNeighbour other, double apart_m)
{
    if (other.away_m >= apart_m)
        return;
    double nearness = 1 - MAX(other.away_m, 0) / apart_m;
    spot->toll += (float)(12 * nearness * nearness);
    if (other.away_m < land->clear_m) {
        spot->crossing = true;
        spot->level_crossing = other.level_crossing;
        spot->crossed_z = (float)other.z;
    }
}

static float mask_at(const TarnGround *mask, double x, double y)
{
    double value = tarn_ground_at(mask, x, y);
    return (float)CLAMP(value, 0, 1);
}

/* Smooth noise from 0 to 1, which stands for the fields and woods that bend a road on a plain. */
static double whim(double x, double y)
{
    double u = 0.8 * x + 0.6 * y; /* turned, so that its lattice is not the world's */
    double v = 0.8 * y - 0.6 * x + 1e6;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int64_t column = (int64_t)u + corner % 2;
        int64_t row = (int64_t)v + corner / 2;
        uint64_t hash = ((uint64_t)column << 32 ^ (uint64_t)row) * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U;
        double a = 1 - MIN(fabs(u - (double)column), 1);
        double b = 1 - MIN(fabs(v - (double)row), 1);
        sum += a * a * (3 - 2 * a) * b * b * (3 - 2 * b) * (double)(hash >> 48) / 65535;
    }
    return sum;
}

/* The height and the slope from one reading of four samples: the searches spend their time here. */
static TarnSpot read_heights(const TarnGround *heights, double x_m, double y_m)
{
    int width = heights->grid.width;
    int height = heights->grid.height;
    double x = x_m / heights->step_m[0];
    double y = height - 1 - y_m / heights->step_m[1];
    x = CLAMP(x, 0, width - 1.000001);
    y = CLAMP(y, 0, height - 1.000001);
    const float *north = heights->samples + (size_t)y * (size_t)width + (size_t)x;
    const float *south = north + width;
    x -= (int)x;
    y -= (int)y;
    double top = north[0] + (north[1] - north[0]) * x;
    double fall = south[0] + (south[1] - south[0]) * x - top;
    double rise = (north[1] - north[0]) * (1 - y) + (south[1] - south[0]) * y;
    float ground = (float)(top + fall * y);
    return (TarnSpot){ground, ground,
                      (float)tarn_norm(rise / heights->step_m[0], fall / heights->step_m[1]),
                      .share = 1};
}

TarnSpot tarn_land_spot(const TarnLand *land, double x, double y)
{
    TarnSpot spot = read_heights(land->heights, x, y);
    double depth_m = land->sea_level_m - spot.ground;
    if (land->water)
        depth_m = fmax(depth_m, tarn_ground_at(land->water, x, y));
    if (depth_m > 0.05) {
        spot.wet = true;
        spot.surface += (float)(depth_m + TARN_FREEBOARD_M);
        spot.slope = 0;
    }
    if (land->avoid)
        spot.toll = (float)land->rules.avoid_cost * mask_at(land->avoid, x, y);
    if (land->rules.curviness > 0.5) {
        double cell_m = 30 + 4 * MAX(land->rules.bend_m, land->rules.min_radius_m);
        double excess = 2 * land->rules.curviness - 1;
        spot.toll += (float)(6 * excess * excess * pow(whim(x / cell_m, y / cell_m), 2));
    }
    if (land->prefer)
        spot.share = 1 - 0.9F * (float)land->rules.prefer * mask_at(land->prefer, x, y);
    if (land->existing)
        meet(land, &spot, tarn_traffic_near(land->existing, x, y), land->apart_m);
    if (land->legs)
        meet(land, &spot, tarn_traffic_near(land->legs, x, y), land->clear_m + 12);
    if (land->arm)
        meet(land, &spot, tarn_traffic_near(land->arm, x, y), land->clear_m + 12);
    return spot;
}

/* The section's area: a box as wide as the road, with a slope at each side. */
static double earthworks_rate(const TarnLand *land, const TarnSpot *spot, double above_m)
{
    double depth_m = fabs(above_m);
    double sides = above_m > 0 ? 0.05 + 0.06 * MIN(spot->slope, 1) : 0.045;
    return land->rules.earthworks_cost * depth_m * (0.15 + sides * depth_m);
}

static double structure_rate(const TarnLand *land, const TarnSpot *spot, double z)
{
    double above_m = z - spot->ground;
    if (above_m < -TARN_COVER_M && land->rules.max_tunnel_m > 0)
        return TUNNEL_RATE * land->rules.tunnel_cost;
    if (land->rules.max_bridge_m <= 0 || (above_m < 4 && !spot->wet))
        return INFINITY;
    double piers = spot->wet ? z - spot->surface : above_m;
    return BRIDGE_RATE * land->rules.bridge_cost * (1 + MAX(piers, 0) / 60);
}

static double crossing_rate(const TarnSpot *spot, double z)
{
    double gap_m = fabs(z - spot->crossed_z);
    double apart = 25 + 60 * MAX(TARN_HEADROOM_M + 1 - gap_m, 0);
    return spot->level_crossing ? MIN(60 * gap_m, apart) : apart;
}

double tarn_land_rate(const TarnLand *land, const TarnSpot *spot, double z)
{
    const TarnRouteRules *rules = &land->rules;
    double above_m = z - spot->ground;
    double slope = MIN(spot->slope, 2);
    double rate = earthworks_rate(land, spot, above_m) + 3 * rules->slope_cost * slope * slope;
    if (spot->wet) {
        double structure = structure_rate(land, spot, z);
        rate = isfinite(structure) ? structure : rate;
        if (above_m >= -TARN_COVER_M || !isfinite(structure))
            rate += 6 * rules->water_cost + 30 * MAX(spot->surface - z, 0);
    } else if (fabs(above_m) > 4) {
        double structure = structure_rate(land, spot, z);
        rate = MIN(rate, structure);
    }
    if (spot->crossing)
        rate += crossing_rate(spot, z);
    return (1 + rate) * spot->share + spot->toll;
}

TarnFooting tarn_land_footing(const TarnLand *land, const TarnSpot *spot, double z)
{
    double structure = structure_rate(land, spot, z);
    double above_m = z - spot->ground;
    if (!isfinite(structure) || (!spot->wet && earthworks_rate(land, spot, above_m) < structure))
        return TARN_ON_GROUND;
    return above_m < -TARN_COVER_M && land->rules.max_tunnel_m > 0 ? TARN_IN_TUNNEL
                                                                   : TARN_ON_BRIDGE;
}

double tarn_land_hairpin_cost(const TarnLand *land, double slope)
{
    double radius_m = 1 / land->search_curvature;
    TarnSpot spot = {.slope = (float)slope, .share = 1};
    double depth_m = 0.6 * radius_m * slope;
    double rate =
        (tarn_land_rate(land, &spot, depth_m) + tarn_land_rate(land, &spot, -depth_m)) / 2;
    return G_PI * radius_m * (rate - 1 + tarn_land_turn_rate(land, 1 / radius_m));
}
