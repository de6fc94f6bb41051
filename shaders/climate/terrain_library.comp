#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/bicubic.glsl"
#include "common/noise.glsl"
#include "params/terrain_library.glsl"

// Each corner of a warped triangular lattice shows a random part of a patch, turned, mirrored and
// scaled. The three round a sample are blended so that their relief keeps its variance (Heitz and
// Neyret 2018).

const int ACROSS = 4;
const float SPACING = 0.36; // of the corners, in patches
const float ROW = 0.8660254;

ARGS { ivec2 guide_steps; int side, count; float guides[16]; } args;
INPUT(0, beneath)
INPUT(1, guide)
BILINEAR(guide)
INPUT(2, heights)
INPUT(3, flows)
INPUT(4, warmths)
INPUT(5, damps)
OUTPUT(6, result)
OUTPUT(7, flow)
OUTPUT(8, warmer)
OUTPUT(9, damper)

// The patch that is being read, with its edge repeated.
ivec2 first;
#define WITHIN(at) (first + clamp(at, 0, args.side - 1))
float height(ivec2 at) { return heights(WITHIN(at)); }
vec3 others(ivec2 at) { return vec3(flows(WITHIN(at)), warmths(WITHIN(at)), damps(WITHIN(at))); }

// Unlike bicubic.glsl's, it may overshoot, which keeps crests free of facets.
float height_between(vec2 place)
{
    ivec2 low = ivec2(floor(place));
    vec4 across = spline_weights(fract(place.x)), down = spline_weights(fract(place.y));
    float sum = 0;
    for (int i = 0; i < 16; i++)
        sum += across[i % 4] * down[i / 4] * height(low + ivec2(i % 4, i / 4) - 1);
    return sum;
}

vec3 others_between(vec2 place)
{
    ivec2 low = ivec2(floor(place));
    vec2 t = fract(place);
    return mix(mix(others(low), others(low + ivec2(1, 0)), t.x),
               mix(others(low + ivec2(0, 1)), others(low + 1), t.x), t.y);
}

int choose_patch(vec2 place_m, uint id)
{
    vec2 share = clamp(place_m / pass.world_m, 0, 1);
    float wanted = saturate(guide_between(ivec2(0), vec2(share.x, 1 - share.y) * args.guide_steps));
    float best = 9;
    int chosen = 0;
    for (int i = 0; i < args.count; i++) {
        // Even with no mixing, patches with the same guide value take turns.
        float miss = abs(args.guides[i] - wanted) +
                     (params.mixing + 1e-3) * unit_float(scramble(id + uint(i) + 9u));
        chosen = miss < best ? i : chosen;
        best = min(miss, best);
    }
    return chosen;
}

// offset is from the corner, in patches.
vec2 place_in_patch(vec2 offset, uint id)
{
    vec2 draws = unit_pair(scramble(id + 1u)), turn = bearing(360 * draws.x);
    offset.x *= (id & 1u) == 0u ? 1 : -1;
    offset = mat2(turn.y, turn.x, -turn.x, turn.y) * offset * mix(0.85, 1.15, draws.y);
    vec2 share = 0.5 + 0.44 * (unit_pair(scramble(id + 2u)) - 0.5) + offset;
    return (1 - abs(1 - abs(share))) * (args.side - 1); // mirrored at its edges
}

void compute(ivec2 at)
{
    float spacing_m = SPACING * params.patch_m;
    vec2 point = position_m(at) / spacing_m;
    uint seed = scramble(uint(params.seed));
    vec2 warped = point + 0.2 * vec2(gradient_noise(1.3 * point + 0.37, vec2(0), seed).x,
                                     gradient_noise(1.3 * point + 7.81, vec2(0), ~seed).x);
    vec2 skewed = vec2(warped.x - warped.y / (2 * ROW), warped.y / ROW), whole = floor(skewed);
    vec2 t = skewed - whole;

    float relief_m = 0, total = 0, squares = 0;
    vec3 rest = vec3(0);
    for (int i = 0; i < 3; i++) {
        vec2 cell = whole + (i == 0 ? vec2(step(1, t.x + t.y)) : vec2(i == 1, i == 2));
        vec2 corner = vec2(cell.x + cell.y / 2, cell.y * ROW);
        float weight = max(ROW * ROW - dot(warped - corner, warped - corner), 0);
        weight = weight * weight * weight + 1e-12;

        uint id = hash(ivec2(cell), seed);
        int chosen = choose_patch(corner * spacing_m, id);
        first = ivec2(chosen % ACROSS, chosen / ACROSS) * args.side;
        vec2 place = place_in_patch((mix(point, warped, 0.3) - corner) * SPACING, id);
        relief_m += weight * height_between(place);
        rest += weight * others_between(place);
        total += weight;
        squares += weight * weight;
    }
    put_result(at, beneath(at) + params.strength * relief_m / sqrt(squares));
    put_flow(at, rest.x / total);
    put_warmer(at, rest.y / total);
    put_damper(at, rest.z / total);
}
