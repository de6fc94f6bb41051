#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/phasor.glsl"
#include "params/gullies.glsl"

// Each octave lays stripes down the slope that the octaves before it left, so that small gullies
// branch off the walls of large ones (after Clay John, Fewes and Johansen).

const float STRIPES_PER_CELL = 0.75;
const float STEERING = 1.2; // more than 1 makes branches leave at a wider angle
const float ROUNDING = 0.985; // of a triangle wave's corners; 1 is sharp

INPUT(0, height)
INPUT(1, smoothed)
GRADIENT(smoothed)
INPUT(2, broad)
OUTPUT(3, result)
OUTPUT(4, creases)

float ease_out(float x)
{
    return 1 - (1 - saturate(x)) * (1 - saturate(x));
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at), slope = smoothed_gradient(at);
    float onset = tan(radians(params.onset_deg));
    // 1 on the input's ridges and -1 in its valleys, where no way is downhill and gullies merge.
    float crest = (smoothed(at) - broad(at)) / (0.1 * params.feature_m * onset);
    float steep = length(slope) / onset;
    float presence = smoothstep(0, 1, length(vec2(steep, max(crest, 0)))) *
                     saturate((height(at) - pass.sea_level_m) / (0.05 * params.feature_m));
    float wavelength_m = params.feature_m;
    float depth_m = 0.09 * params.strength * wavelength_m * presence;
    float change =
        params.smoothing * min(params.strength, 1) * presence * (smoothed(at) - height(at));
    float creased = 0, share = 1;
    // Near a crest or a crease, finer octaves carry it on instead of crossing it.
    float open = ease_out(steep), held = crest * inversesqrt(1 + crest * crest);
    uint seed = params.seed;
    for (int i = 0; i < params.octaves && octave_fade(wavelength_m) > 0; i++) {
        seed = scramble(seed + 1u);
        vec2 across = vec2(-slope.y, slope.x) / max(length(slope), 1e-9);
        vec2 wave = phasor(point_m * (STRIPES_PER_CELL / wavelength_m) + 0.37 * i,
                           STRIPES_PER_CELL * across, seed);
        wave /= max(length(wave), 0.5);
        float level = ROUNDING * wave.x, side = inversesqrt(1 - level * level);
        float triangle = atan_exact(level * side) / (PI / 2);
        held = mix(held, triangle, open);
        change += octave_fade(wavelength_m) * depth_m * held;
        creased -= octave_fade(wavelength_m) * share * held;
        slope -= STEERING * open * 4 * depth_m / wavelength_m * wave.y * side * across;
        open = ease_out(open) * ease_out(1.6 * abs(wave.y));
        wavelength_m /= 2;
        depth_m *= params.roughness;
        share *= 0.75;
    }
    put_result(at, height(at) + change);
    put_creases(at, presence * saturate(0.6 * creased));
}
