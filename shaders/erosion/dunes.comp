#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/phasor.glsl"
#include "params/dunes.glsl"

// The depth of the dunes that the sand is heaped into: a long windward back and a short slip face.
// It is negative where the ground is bare.

const float HEIGHT_PER_SPACING = 0.1, REPOSE = 0.65; // the tangent of 33°
const float MEAN_RISE = 0.4, MOST_RISE = 1.35;

INPUT(0, ground)
INPUT(1, smoothed)
GRADIENT(smoothed)
INPUT(2, sand)
OUTPUT(3, shape)

struct Dune {
    float rise; // as a share of the usual height
    float back; // 1 on the windward side, 0 at the crest and on the slip face
};

Dune dune(vec2 point_m, float spacing_m, float wind_deg, uint seed)
{
    vec2 downwind = -bearing(wind_deg), aside = vec2(-downwind.y, downwind.x);
    vec2 point = vec2(dot(point_m, downwind), dot(point_m, aside)) / spacing_m;
    // The same sand passes over every crest, so speed is inverse to size (Bagnold 1941).
    float advance = params.migration_m * params.feature_m / (spacing_m * spacing_m);
    point.x -= advance;
    // Low parts of a ridge travel faster, and run ahead as horns. They pass from ridge to ridge.
    float bulk =
        gradient_noise((point - vec2(0.15 * advance, 0)) * vec2(0.7, 1.15), vec2(0), seed + 1u).x;
    float sway = gradient_noise(NEXT_OCTAVE * point / 3.3, vec2(0), seed + 2u).x;
    point.x += params.sinuosity * (0.42 * bulk + 0.6 * sway) + 0.15 * sway;
    vec2 wave = phasor(point / 1.3, vec2(1.3, 0), seed);
    float height = smoothstep(0, 0.6, length(wave)) * max(1 + params.sinuosity * bulk, 0.1);

    float t = 0.5 + atan_exact(wave.y / max(length(wave) + wave.x, 1e-9)) / PI;
    float face = max(params.strength * HEIGHT_PER_SPACING * height / REPOSE,
                     max(pass.step_m.x, pass.step_m.y) / spacing_m);
    face = clamp(face, 0.03, 0.5);
    float climb = t / (1 - face);
    float profile = climb < 1 ? climb * climb * (2.1 - 1.1 * climb) : (1 - t) / face;
    return Dune(mix(MEAN_RISE, height * profile, octave_fade(spacing_m)),
                smoothstep(0, 0.2, climb) * (1 - smoothstep(0.6, 0.95, climb)));
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at);
    float bed_m = max(sand(at), 0), usual_m = HEIGHT_PER_SPACING * params.feature_m;
    float level = 1 - smoothstep(0.15, 0.5, length(smoothed_gradient(at)));
    float height_m = usual_m * params.strength * level;
    Dune large = dune(point_m, params.feature_m, params.wind_deg, params.seed);
    Dune small = dune(point_m, params.feature_m / 4.7, params.wind_deg + 28, ~params.seed);
    float rise = large.rise + 0.1 * large.back * (small.rise - MEAN_RISE);

    // With too little sand for whole dunes, only as much of their tops shows as has its volume.
    float supply = clamp(bed_m / max(MEAN_RISE * height_m, 1e-9), 1e-9, 1);
    float sunk = MOST_RISE * (1 - pow(supply, 0.3));
    float heaped_m = max(bed_m - MEAN_RISE * height_m, 0) +
                     height_m * mix(-0.1, rise - sunk, smoothstep(0, 0.02, supply));
    // Deep sand hides the small forms of the ground, and rocks stand out of thin sand.
    float burying = smoothstep(0, 0.3 * usual_m, heaped_m) * min(params.strength, 1);
    put_shape(at, heaped_m + burying * (smoothed(at) - ground(at)));
}
