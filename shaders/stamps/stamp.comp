#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "stamps/brush.glsl"
#include "stamps/mesh.glsl"
#include "stamps/relief.glsl"
#include "common/in_place.glsl"

const int OVER_BENEATH = 0, APART = 1, COVERAGE = 2;
const float BURIED_M = 0.25; // the depth at which nothing is left of what must be exposed

ARGS { ivec2 corner; int bin_shift, columns, result; bool has_terrain, goes_on; } args;
INPUT(0, beneath)
INPUT(1, terrain)
IN_PLACE(2, drawn)
IN_PLACE(3, covered)
BUFFER(0, uint, bins)
BUFFER(1, Brush, brushes)

float fall(float away_m, float reach_m)
{
    return away_m == 0 ? 1 : away_m < reach_m ? 1 - smoothstep(0, reach_m, away_m) : 0;
}

// so_far is a value and its coverage. The rounding of a smooth blend reaches beyond the outline by
// its own width, so that a shape with no falloff still leaves no step.
vec2 combine(vec2 so_far, uint how, float value, float cover, float rounding)
{
    float below = so_far.x;
    float both = how == ADD          ? below + value
                 : how == REPLACE    ? value
                 : how <= SMOOTH_MAX ? max(below, value)
                                     : min(below, value);
    rounding *= (how == SMOOTH_MAX ? 1 : -1) * so_far.y;
    if (so_far.y == 1)
        return vec2((both == below ? below : lerp(below, both, cover)) + rounding, 1);
    float together = so_far.y + cover - so_far.y * cover;
    return vec2(lerp(below, lerp(value, both, so_far.y), together > 0 ? cover / together : 0) + rounding,
                together);
}

vec2 apply(vec2 so_far, Brush brush, ivec2 at)
{
    uint shape = brush.flags & 255, writes = brush.flags >> 8 & 255, how = brush.flags >> 16 & 255;
    vec2 place = vec2(at.x - brush.anchor.x, brush.anchor.y - at.y) * pass.step_m;
    float reach_m = max(brush.falloff_m, brush.softness), side = how == CARVE ? -1 : 1;
    Hit hit;
    if (shape == MESH)
        hit = hit_mesh(brush, place, reach_m, side);
    else
        hit = hit_relief(brush, shape, place, side);
    if (hit.away_m > reach_m)
        return so_far;

    float weight = hit.weight * brush.coverage;
    if (brush.flags >> 24 != 0 && (args.has_terrain || writes <= RISE))
        weight *= 1 - smoothstep(BURIED_M / 5, BURIED_M, terrain(at) - hit.height_m);
    float cover = weight * fall(hit.away_m, brush.falloff_m);
    if (args.result == COVERAGE)
        return vec2(lerp(so_far.x, 1, cover), 1);

    float rise = hit.height_m - brush.origin_m;
    float value = writes == VALUE             ? brush.value
                  : writes == PATTERN         ? brush.value * hit.relief
                  : how == ADD                ? rise
                  : writes == HEIGHT          ? hit.height_m
                  : args.result == APART      ? rise
                                              : beneath(at) + rise;
    float overlap = max(brush.softness - abs(so_far.x - value) - hit.away_m, 0);
    return combine(so_far, how, value, cover,
                   weight * overlap * overlap / max(4 * brush.softness, 1e-20));
}

// A loop of its own, since lavapipe runs the body of an `if` even where no sample takes it.
uint next_brush(uint entry, uint end, ivec2 at)
{
    for (; entry < end; entry++) {
        ivec4 rect = brushes[bins[entry]].rect;
        if (all(lessThan(uvec2(at - rect.xy), uvec2(rect.zw))))
            break;
    }
    return entry;
}

void compute(ivec2 at)
{
    vec2 so_far = vec2(args.result == OVER_BENEATH ? beneath(at) : 0, args.result != APART);
    if (args.goes_on)
        so_far = vec2(drawn(at), args.result == APART ? covered(at) : 1);
    ivec2 bin = (at - args.corner) >> args.bin_shift;
    uint list = uint(bin.y * args.columns + bin.x);
    uint end = bins[list + 1];
    for (uint i = next_brush(bins[list], end, at); i < end; i = next_brush(i + 1, end, at))
        so_far = apply(so_far, brushes[bins[i]], at);
    put_drawn(at, so_far.x);
    if (args.result == APART)
        put_covered(at, so_far.y);
}
