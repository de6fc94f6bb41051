#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/dune_field.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// One train of dunes, a unit apart along y. Its phase wanders so far that crests could tear, so
// they sink into the sand wherever they fork.
float train(vec2 point, uint seed)
{
    float crescents = swell(point * vec2(1.15, 0.55), seed);
    point.y += 0.7 * swell(0.23 * point, seed + 1u) + 0.6 * params.sinuosity * crescents;
    vec2 wave = stripes(point / 2.2, vec2(0, 2.2 / 0.85), scramble(seed));
    float t = atan(wave.y, wave.x + 1e-9) / (2 * PI) + 0.5, crest = 0.5 + 0.3 * params.lean;
    float back = t / crest, face = (1 - t) / (1 - crest);
    float profile = t < crest ? lerp(back * back, ease(0, 1.25, back) / 0.896, params.lean)
                              : face * (0.35 + 0.65 * face) * ease(0, 0.3, face);
    float stature = 0.75 + 0.25 * swell(0.4 * point, seed + 2u) -
                    0.3 * params.sinuosity * crescents;
    return stature * lerp(0.3, profile, ease(0, 1, length(wave)));
}

void compute(ivec2 at)
{
    vec2 offset_m = position_m(at) - params.center;
    vec2 point = turned(offset_m, params.angle_deg) / params.spacing_m;
    float away = length(offset_m) / params.radius_m, height = 0;
    if (away < 1.2) {
        height = lerp(0.3, train(point, params.seed), octave_fade(params.spacing_m));
        float riders = train(3.7 * turned(point, 25), params.seed + 7u);
        height += 0.22 * params.detail * riders * ease(0.85, 0.2, height) *
                  octave_fade(params.spacing_m / 3.7);
        float lobes = swell(2 * offset_m / params.radius_m, params.seed + 3u);
        height *= ease(1, 0.6, away + 0.15 * lobes);
    }
    put_result(at, params.height_m * height);
    put_area(at, ease(0.02, 0.2, height));
}
