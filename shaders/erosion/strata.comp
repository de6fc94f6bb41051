#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "params/strata.glsl"

// A layer is a soft bed under a hard cap. Soft rock wears back and takes most of a slope's run, so
// heights within the layer are remapped: a bench, scree that steepens, and then the cap's cliff.

const float LEDGES_PER_LAYER = 4.3;

INPUT(0, height)
INPUT(1, smoothed)
GRADIENT(smoothed)
INPUT(2, lowest)
INPUT(3, highest)
OUTPUT(4, result)
OUTPUT(5, hardness)
OUTPUT(6, beds)

// Depths in the pile are in units of the usual thickness.
struct Layer {
    float base, thickness;
    float cap;      // the hard bed's share of the thickness
    float hardness; // of the cap
    float shade;
};

float base_of(int number, uint seed)
{
    return number + 0.8 * params.variation * (unit_float(hash(ivec2(number, 0), seed)) - 0.5);
}

Layer layer_at(float place, uint seed)
{
    int number = int(floor(place));
    number += int(place >= base_of(number + 1, seed)) - int(place < base_of(number, seed));
    vec2 luck = params.variation * unit_pair(hash(ivec2(number, 1), seed));
    float base = base_of(number, seed);
    return Layer(base, base_of(number + 1, seed) - base, 0.6 - 0.4 * luck.x, 1 - 0.4 * luck.y,
                 unit_float(hash(ivec2(number, 2), seed)));
}

// A cliff is never narrower than blur, which is about a sample, or its edge would be jagged.
float weathered(float place, float blur, uint seed)
{
    Layer layer = layer_at(place, seed);
    float t = saturate((place - layer.base) / layer.thickness);
    float cliff_run =
        min(max(layer.cap * (1.1 - layer.hardness) / 2, blur / layer.thickness), layer.cap);
    float scree = saturate(t / (1 - cliff_run)), cliff = saturate(1 - (1 - t) / cliff_run);
    float rise = (1 - layer.cap) * scree * mix(0.15, 1, scree) +
                 layer.cap * mix(cliff, smoothstep(0, 1, cliff), 0.6);
    return layer.base + layer.thickness * rise;
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at);
    vec2 dip = tan(radians(params.dip_deg)) * bearing(params.dip_toward_deg);
    float unit_m = params.thickness_m;
    float sunk_m = dot(point_m - pass.world_m / 2, dip) +
                   params.fold_m * fractal(point_m, 25 * unit_m, 2, params.seed + 1u);
    float place = clamp((height(at) + sunk_m) / unit_m, -1e6, 1e6);

    float slope = length(smoothed_gradient(at) + dip);
    float blur = 1.5 * slope * max(pass.step_m.x, pass.step_m.y) / unit_m;
    // The noise moves a cliff in and out of the slope; its top stays on the bed.
    float notches = 0.35 - abs(fractal(point_m, 1.5 * unit_m, 5, params.seed + 2u));
    // Hard rock bridges small gullies, which keeps a cliff in one line.
    float bridged = 0.6 * (smoothed(at) - height(at)) / unit_m;
    float worn = weathered(place + bridged + 0.4 * params.ragged * min(slope, 1) * notches, blur,
                           params.seed) -
                 0.4 * bridged;
    float ledge = weathered(worn * LEDGES_PER_LAYER, blur * LEDGES_PER_LAYER, ~params.seed) /
                  LEDGES_PER_LAYER;
    worn = mix(worn, ledge, params.ledges * saturate(2 - 3 * blur * LEDGES_PER_LAYER));
    // Weathering moves a slope sideways, so it makes only heights found nearby: plains stay plain.
    vec2 room = vec2(min(lowest(at) - height(at), 0), max(highest(at) - height(at), 0)) / unit_m;
    float change = params.strength * clamp(worn - place, room.x, room.y);
    put_result(at, height(at) + change * unit_m);

    place += change;
    Layer layer = layer_at(place, params.seed);
    Layer thin = layer_at(place * LEDGES_PER_LAYER, ~params.seed);
    float t = (place - layer.base) / layer.thickness;
    float capped = smoothstep(-0.04, 0.04, t - 1 + layer.cap) + 1 - smoothstep(0, 0.04, t);
    put_hardness(at, mix(0.3 * params.ledges * thin.shade, layer.hardness, saturate(capped)));
    put_beds(at, mix(layer.shade, thin.shade, 0.55));
}
