#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/warp.glsl"

// A level's start: the level before, enlarged, plus the input's detail of this scale.

INPUT(0, coarse_land)
INPUT(1, coarse_sediment)
INPUT(2, coarse_flow)
INPUT(3, coarse_input)
INPUT(4, fine_input)
INPUT(5, relief)
OUTPUT(6, height)
OUTPUT(7, sediment)
OUTPUT(8, flow)
BILINEAR(coarse_sediment)
BILINEAR(coarse_flow)

vec4 catmull_rom(float t)
{
    return 0.5 * vec4(t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1),
                      t * t * (t - 1));
}

// The coarse land and input, at an offset from a coarse sample; then the land's slope and its
// lowest point around there.
vec4 enlarged(ivec2 base, vec2 offset)
{
    vec2 whole = floor(offset);
    base += ivec2(whole);
    vec4 across = catmull_rom(offset.x - whole.x), down = catmull_rom(offset.y - whole.y);
    vec2 middle = vec2(coarse_land(base), coarse_input(base)), sum = vec2(0), rise = vec2(0);
    float lowest = 0;
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            ivec2 at = base + ivec2(x, y) - 1;
            vec2 value = vec2(coarse_land(at), coarse_input(at)) - middle;
            sum += across[x] * down[y] * value;
            rise += value.x * (vec2(x, y) - 1.5);
            lowest = min(lowest, value.x);
        }
    }
    return vec4(middle + sum, length(rise / 40 / pass.step_m), middle.x + lowest);
}

void compute(ivec2 at)
{
    ivec2 base;
    vec2 offset = warped_place(at, base);
    vec4 coarse = enlarged(base, offset);
    float cell_m = sqrt(cell_m2()), loose = coarse_sediment_between(base, offset);
    // The input's detail lasts where the land is untouched, fades where it was cut, and lies buried
    // under sediment.
    float bare = 1 / (1 + loose * loose / (0.0025 * cell_m2()));
    float kept = bare * (1 - 1.8 * level.creep) *
                 mix(0.4, 1, 1 / (1 + abs(coarse.x - coarse.y) / (0.2 * cell_m)));
    float grain = gradient_noise(NEXT_OCTAVE * vec2(at) / 2.9, vec2(0), level.seed + 7u).x;
    float rough = level.roughness * (bare * min(coarse.z, 1) + 0.06 * relief(at)) * cell_m * grain;
    float start = lerp(coarse.x + fine_input(at) - coarse.y, coarse.x, 1 - kept);
    // The level before takes a needle for a hill, and removing that hill must not leave a moat.
    put_height(at, max(start, min(fine_input(at), coarse.w) - 0.1 * cell_m) + rough);
    put_sediment(at, loose);
    put_flow(at, coarse_flow_between(base, offset) / 2);
}
