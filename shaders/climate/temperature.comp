#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "params/climate.glsl"
#include "climate/patchy.glsl"

const float METRES_A_DEGREE = 111195;

INPUT(0, terrain)
INPUT(1, smoothed)
GRADIENT(smoothed)
INPUT(2, sunshine)
INPUT(3, warmer)
OUTPUT(4, result)

// A fit to the Earth's yearly means: 27 °C at the equator, 13 °C at 45° and -28 °C at the poles.
float at_sea_level(float latitude_deg)
{
    return 27 - 0.0068 * latitude_deg * latitude_deg;
}

// The light of an equinox on a slope, as a multiple of that on level ground.
float facing(vec2 gradient, float latitude_deg)
{
    vec3 normal = normalize(vec3(-gradient, 1));
    vec2 north_and_up = bearing(-clamp(latitude_deg, -70, 70));
    float sum = 0;
    for (int i = -2; i <= 2; i++) {
        float east = 0.4 * i;
        vec3 sun = vec3(east, sqrt(1 - east * east) * north_and_up);
        sum += max(dot(normal, sun), 0) / sun.z;
    }
    return min(sum / 5, 2);
}

void compute(ivec2 at)
{
    vec2 place_m = position_m(at);
    float span_deg = params.span_deg > 0 ? params.span_deg : pass.world_m.y / METRES_A_DEGREE;
    float latitude_deg =
        clamp(params.latitude_deg + span_deg * (place_m.y / pass.world_m.y - 0.5), -90, 90);
    float above_m = terrain(at) - pass.sea_level_m;
    vec2 gradient = above_m < 0 ? vec2(0) : smoothed_gradient(at);
    float light = facing(gradient, latitude_deg) * saturate(sunshine(at));
    float chance = patchy(place_m, params.variation_m, 5, uint(params.seed));
    put_result(at, at_sea_level(latitude_deg) + params.warmth_c + warmer(at) -
                       params.lapse_c * max(above_m, 0) / 1000 + params.exposure_c * (light - 1) +
                       0.9 * params.variation * chance);
}
