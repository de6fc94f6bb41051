#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "common/place.glsl"
#include "generators/noise_height.glsl"

OUTPUT(0, result)

vec3 basis(vec2 point, vec2 period, uint seed)
{
    switch (params.basis) {
    case BASIS_SIMPLEX: return simplex_noise(point, period, seed);
    case BASIS_VALUE: return value_noise(point, period, seed);
    case BASIS_CELLULAR: return cellular_noise(point, period, seed);
    default: return gradient_noise(point, period, seed);
    }
}

// A whole number of cells across the world; an even one suits every basis.
vec2 cells_across(vec2 feature_m)
{
    return 2 * max(round(pass.world_m / feature_m / 2), 1);
}

vec2 warp_m(vec2 point_m)
{
    uint seed = scramble(params.seed ^ 0x68bc21ebu);
    if (!params.seamless)
        return fractal_pair(point_m, params.feature_m, 3, seed);
    vec2 period = cells_across(vec2(params.feature_m)), point = point_m / pass.world_m * period;
    return vec2(gradient_noise(point + 0.3, period, seed).x,
                gradient_noise(point + 0.7, period, ~seed).x);
}

// What an octave adds. The coarser octaves leave their mark in weight and slope.
float shape(vec3 octave, inout float weight, inout vec2 slope)
{
    if (params.form == FORM_BILLOW)
        return 1.8 * abs(octave.x) - 0.55;
    if (params.form == FORM_RIDGED) { // Musgrave's: detail gathers on the crests
        float crest = max(1 - 1.2 * abs(octave.x), 0), added = (1.5 * crest * crest - 0.6) * weight;
        weight *= saturate(0.25 + 1.5 * crest * crest);
        return added;
    }
    if (params.form == FORM_DAMPED) {
        float added = octave.x / (1 + 0.5 * dot(slope, slope));
        slope += octave.yz;
        return added;
    }
    return octave.x;
}

float any_octaves(vec2 point_m, vec2 point, vec2 feature_m)
{
    uint seed = params.seed;
    float sum = 0, amplitude = 1, weight = 1;
    vec2 slope = vec2(0);
    for (int i = 0; i < params.octaves; i++) {
        float fade = i == 0 ? 1 : octave_fade(feature_m.x);
        if (fade == 0)
            break;
        seed = scramble(seed + 0x9e3779b9u);
        point = NEXT_OCTAVE * point;
        slope = NEXT_OCTAVE * slope;
        vec2 period = params.seamless ? cells_across(feature_m) : vec2(0);
        vec2 lattice = params.seamless ? point_m / pass.world_m * period : point;
        sum +=
            amplitude * fade * shape(basis(lattice + unit_pair(seed), period, seed), weight, slope);
        point *= params.lacunarity;
        feature_m /= params.lacunarity;
        amplitude *= params.roughness;
    }
    return sum;
}

// The usual case, kept free of every branch and gradient that it does not need.
float plain_octaves(vec2 point, float feature_m)
{
    uint seed = params.seed;
    float sum = 0, amplitude = 1, finer = 1 / params.lacunarity;
    float resolved = feature_m / max(pass.step_m.x, pass.step_m.y) / 1.5; // as in octave_fade
    for (int i = 0; i < params.octaves && (i == 0 || resolved > 1); i++) {
        seed = scramble(seed + 0x9e3779b9u);
        point = NEXT_OCTAVE * point;
        sum += amplitude * (i == 0 ? 1 : saturate(resolved - 1)) *
               gradient_noise(point + unit_pair(seed), vec2(0), seed).x;
        point *= params.lacunarity;
        resolved *= finer;
        amplitude *= params.roughness;
    }
    return sum;
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at);
    if (params.warp > 0)
        point_m += 0.5 * params.warp * params.feature_m * warp_m(point_m);
    vec2 feature_m = params.feature_m * vec2(1, params.stretch);
    vec2 point = turned(point_m, params.angle_deg) / feature_m;

    bool plain = params.basis == BASIS_GRADIENT && params.form == FORM_FRACTAL && !params.seamless;
    float sum = plain ? plain_octaves(point, feature_m.x) : any_octaves(point_m, point, feature_m);
    put_result(at, height_of(sum));
}
