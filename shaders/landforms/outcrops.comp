#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/outcrops.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// The highest of the faceted blocks around a point: steep sides under a leaning top.
float blocks(vec2 point, uint seed)
{
    vec2 whole = floor(point), t = point - whole;
    float top = 0;
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        uint id = hash(ivec2(whole) + step, seed);
        vec2 from = t - vec2(step) - 0.15 - 0.7 * unit_pair(id), chance = unit_pair(scramble(id));
        vec2 side = normalize(vec2(1, chance.x - 0.5));
        vec2 local = abs(vec2(dot(from, side), dot(from, vec2(-side.y, side.x))));
        float inset = 0.85 - max(max(local.x, local.y), 0.8 * (local.x + local.y));
        float lid = 0.3 + 0.6 * chance.y + 0.9 * params.tilt * dot(from, side);
        top = max(top, min(2.6 * inset, lid));
    }
    return top;
}

void compute(ivec2 at)
{
    vec2 offset_m = position_m(at) - params.center;
    vec2 point = turned(offset_m, params.angle_deg) / params.feature_m * vec2(1, 0.65);
    float region = ease(1, 0.6, length(offset_m) / params.radius_m), height = 0, bare = 0;
    if (region > 0) {
        float exposure = detail(point, params.feature_m, 0.85, 4, params.seed) +
                         1.3 * params.density - 0.7 - 1.2 * (1 - region);
        point += 0.06 * wander(3 * point, params.seed);
        float rock = 0, amplitude = 0.6, frequency = 2.3;
        for (uint i = 0; i < 5 && exposure > -0.2; i++, amplitude *= 0.42, frequency *= 2.3)
            rock += amplitude * lerp(0.55, blocks(point * frequency + 0.37 * i,
                                                  scramble(params.seed + i)),
                                     octave_fade(params.feature_m / frequency));
        float soil = 0.2 * ease(-0.6, 0.6, exposure);
        float standing = max((rock + 0.25) * ease(-0.2, 0.6, exposure) - 0.2, 0);
        height = (soil + standing) * ease(0, 0.3, region);
        bare = ease(0, 0.05, standing) * ease(0, 0.3, region);
    }
    put_result(at, params.height_m * height);
    put_area(at, bare);
}
