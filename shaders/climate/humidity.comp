#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "params/climate.glsl"
#include "climate/patchy.glsl"

const float LEAST_SLOPE = 0.03;

INPUT(0, terrain)
GRADIENT(terrain)
INPUT(1, temperature)
INPUT(2, rain)
INPUT(3, log_supply)
INPUT(4, inland_m)
INPUT(5, in_lakes_m)
INPUT(6, damper)
OUTPUT(7, result)
OUTPUT(8, rainfall)

// What could evaporate in a year.
float thirst_mm(float temperature_c)
{
    return 450 * exp(0.047 * clamp(temperature_c, -40, 60));
}

void compute(ivec2 at)
{
    float rain_mm = params.rain_mm * rain(at);
    float wetness = log_supply(at) - log(max(length(terrain_gradient(at)), LEAST_SLOPE));
    float to_water_m = max(min(inland_m(at), -in_lakes_m(at)), 0);
    float water_mm = rain_mm + params.flow_mm * smoothstep(4.5, 12, wetness) +
                     params.shore_mm * exp(-min(to_water_m / params.shore_m, 80));
    float chance = patchy(position_m(at), params.variation_m, 6, uint(params.seed) ^ 0x5bd1e995u);
    water_mm *= exp(0.45 * params.variation * chance);
    put_result(at, saturate(water_mm / (water_mm + thirst_mm(temperature(at))) + damper(at)));
    put_rainfall(at, rain_mm);
}
