// The usual noise, for a strip of eight samples at a time. Hashing the lattice's corners is most of
// the work, and in all but the finest octaves a strip needs only nine of them.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "common/place.glsl"
#include "generators/noise_height.glsl"

ARGS { int first_row, end_row; } args;
OUTPUT(0, result)

const int STRIP = 8;
const float MIDDLE = (STRIP - 1) / 2.0;

float sums[STRIP];

vec2 pick(bool second, vec2 a, vec2 b)
{
    return mix(a, b, bvec2(second));
}

// The corner nearest to the strip's middle belongs to each sample's cell, and the sample's side of
// it says which the other three are.
void add_coarse_octave(vec2 middle, vec2 stride, float weight, uint seed)
{
    vec2 nearest = floor(middle + 0.5), slopes[9];
    [[unroll]] for (int i = 0; i < 9; i++)
        slopes[i] = lattice_gradient(ivec2(nearest) + ivec2(i % 3, i / 3) - 1, seed);
    [[unroll]] for (int i = 0; i < STRIP; i++) {
        vec2 near = (middle - nearest) + (i - MIDDLE) * stride, t = abs(near);
        bvec2 above = greaterThanEqual(near, vec2(0));
        vec2 far = near + mix(vec2(1), vec2(-1), above);
        vec2 opposite = pick(above.y, pick(above.x, slopes[0], slopes[2]),
                             pick(above.x, slopes[6], slopes[8]));
        vec2 u = t * t * t * (t * (6 * t - 15) + 10);
        float a = dot(slopes[4], near), d = dot(opposite, far);
        float b = dot(pick(above.x, slopes[3], slopes[5]), vec2(far.x, near.y));
        float c = dot(pick(above.y, slopes[1], slopes[7]), vec2(near.x, far.y));
        a += u.x * (b - a);
        c += u.x * (d - c);
        sums[i] += GRADIENT_GAIN * weight * (a + u.y * (c - a));
    }
}

void add_fine_octave(vec2 middle, vec2 stride, float weight, uint seed)
{
    [[unroll]] for (int i = 0; i < STRIP; i++)
        sums[i] += weight * gradient_noise(middle + (i - MIDDLE) * stride, vec2(0), seed).x;
}

vec2 on_lattice(vec2 point_m)
{
    return turned(point_m, params.angle_deg) / (params.feature_m * vec2(1, params.stretch));
}

void compute(ivec2 strip)
{
    ivec2 top = ivec2(strip.x, strip.y * STRIP);
    vec2 down_m = vec2(0, -pass.step_m.y);
    vec2 middle = on_lattice(position_m(top) + MIDDLE * down_m), stride = on_lattice(down_m);
    [[unroll]] for (int i = 0; i < STRIP; i++)
        sums[i] = 0;

    uint seed = params.seed;
    float amplitude = 1, finer = 1 / params.lacunarity;
    float resolved = params.feature_m / max(pass.step_m.x, pass.step_m.y) / 1.5; // see octave_fade
    for (int i = 0; i < params.octaves && (i == 0 || resolved > 1); i++) {
        seed = scramble(seed + 0x9e3779b9u);
        middle = NEXT_OCTAVE * middle;
        stride = NEXT_OCTAVE * stride;
        float weight = amplitude * (i == 0 ? 1 : saturate(resolved - 1));
        if (MIDDLE * max(abs(stride.x), abs(stride.y)) <= 0.5)
            add_coarse_octave(middle + unit_pair(seed), stride, weight, seed);
        else
            add_fine_octave(middle + unit_pair(seed), stride, weight, seed);
        middle *= params.lacunarity;
        stride *= params.lacunarity;
        resolved *= finer;
        amplitude *= params.roughness;
    }
    [[unroll]] for (int i = 0; i < STRIP; i++)
        if (top.y + i >= args.first_row && top.y + i < args.end_row)
            put_result(top + ivec2(0, i), height_of(sums[i]));
}
