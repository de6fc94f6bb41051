#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/edge_profile.glsl"
#include "common/stops.glsl"

INPUT(0, source)
INPUT(1, outside_m)
OUTPUT(2, result)
OUTPUT(3, across)
CURVE(profile)

void compute(ivec2 at)
{
    float away_m = outside_m(at), reach_m = away_m > 0 ? params.outside_m : params.inside_m;
    float t = 0.5 - 0.5 * clamp(away_m / max(reach_m, 1e-6), -1, 1);
    float rise = t > 0 ? profile_at(t) - profile_at(0) : 0;
    put_result(at, source(at) + params.height_m * rise);
    put_across(at, t);
}
