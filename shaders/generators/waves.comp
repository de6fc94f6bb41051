#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "common/place.glsl"
#include "params/waves.glsl"

OUTPUT(0, result)

float profile(float rise)
{
    switch (params.profile) {
    case PROFILE_TRIANGLE: return rise;
    case PROFILE_CRESTS: return rise * rise;
    case PROFILE_SQUARE: return ease(0.42, 0.58, rise);
    default: return 0.5 - 0.5 * cos(PI * rise);
    }
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at) - params.center;
    float along_m = params.form == FORM_RINGS ? length(point_m)
                                              : turned(point_m, params.angle_deg).y;
    float phase = along_m / params.wavelength_m;
    if (params.warp > 0)
        phase += 1.5 * params.warp * fractal(point_m, 4 * params.wavelength_m, 3, params.seed);
    float crest = 0.5 + 0.5 * params.lean, t = fract(phase + crest);
    float wave = profile(min(t / crest, (1 - t) / (1 - crest)));
    float mean = params.profile == PROFILE_CRESTS ? 1.0 / 3 : 0.5;
    put_result(at, params.height_m * lerp(mean, wave, octave_fade(params.wavelength_m)));
}
