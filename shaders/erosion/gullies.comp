#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/phasor.glsl"
#include "params/gullies.glsl"

// Each octave lays stripes down the slope that the octaves before it left, so that small gullies
// branch off the walls of large ones (after Clay John, Fewes and Johansen).

const float STRIPES_PER_CELL = 0.75;
const float ROUNDING = 0.985; // of a triangle wave's corners; 1 is sharp

INPUT(0, height)
INPUT(1, smoothed)
GRADIENT(smoothed)
OUTPUT(2, result)
OUTPUT(3, creases)

float ease_out(float x)
{
    return 1 - (1 - saturate(x)) * (1 - saturate(x));
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at), slope = smoothed_gradient(at);
    float onset = tan(radians(params.onset_deg));
    float presence = smoothstep(0, onset, length(slope)) * saturate((height(at) - pass.sea_level_m) / (0.05 * params.feature_m));
    float wavelength_m = params.feature_m, depth_m = 0.075 * params.strength * wavelength_m * presence;
    float change = 0, creased = 0, share = 1;
    // Near a crest or a crease, finer octaves carry it on instead of crossing it.
    float open = 1, held = 0;
    uint seed = params.seed;
    for (int i = 0; i < params.octaves && octave_fade(wavelength_m) > 0; i++) {
        seed = scramble(seed + 1u);
        vec2 across = vec2(-slope.y, slope.x) / max(length(slope), 1e-9);
        vec2 wave = phasor(point_m * (STRIPES_PER_CELL / wavelength_m) + 0.37 * i, STRIPES_PER_CELL * across, seed);
        wave /= max(length(wave), 0.5);
        float level = ROUNDING * wave.x, side = inversesqrt(1 - level * level);
        float triangle = atan_exact(level * side) / (PI / 2);
        held = mix(held, triangle, open);
        change += octave_fade(wavelength_m) * depth_m * held;
        creased -= octave_fade(wavelength_m) * share * held;
        slope -= open * 4 * depth_m / wavelength_m * wave.y * side * across;
        open = ease_out(open) * ease_out(1.6 * abs(wave.y));
        wavelength_m /= 2;
        depth_m *= params.roughness;
        share *= 0.75;
    }
    put_result(at, height(at) + change);
    put_creases(at, presence * saturate(0.6 * creased));
}
