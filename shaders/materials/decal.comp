#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/decal.glsl"
#include "common/place.glsl"

INPUT(0, ground)
OUTPUT(1, result)
COLOUR_OUTPUT(2, colour)
BUFFER(0, vec4, picture) // times its alpha
BUFFER(1, vec4, heights)

ARGS
{
    ivec2 sides;
    float aspect;
} args;

vec4 look_up(int which, vec2 place)
{
    int side = args.sides[which];
    vec2 at = place * side - 0.5, t = fract(at);
    vec4 sum = vec4(0);
    for (int k = 0; k < 4; k++) {
        ivec2 corner = ivec2(k & 1, k >> 1), texel = clamp(ivec2(floor(at)) + corner, 0, side - 1);
        vec2 share = mix(1 - t, t, vec2(corner));
        int index = texel.y * side + texel.x;
        sum += share.x * share.y * (which == 0 ? picture[index] : heights[index]);
    }
    return sum;
}

void compute(ivec2 at)
{
    float z = ground(at), tilt = radians(params.tilt_deg);
    vec2 half_m = params.radius_m * min(vec2(args.aspect, 1 / args.aspect), 1);
    vec2 offset = turned(position_m(at) - params.center, params.angle_deg);
    float reached = 1;
    if (tilt > 0) { // it would otherwise go on through every hill behind
        reached = ease(3, 2.5, abs(offset.y) / params.radius_m);
        offset.y = offset.y * cos(tilt) + (z - params.altitude_m) * sin(tilt);
    }
    vec2 inside = half_m - abs(offset);
    float edge_m = min(inside.x, inside.y), feather_m = params.feather * min(half_m.x, half_m.y);
    float cover = reached * saturate(edge_m / pass.step_m.x + 0.5) *
                  (feather_m > 0 ? ease(0, feather_m, edge_m) : 1);
    if (!(cover > 0)) {
        put_result(at, z);
        put_colour(at, vec4(0));
        return;
    }
    vec2 place = 0.5 + 0.5 * clamp(offset / half_m, -1, 1);
    vec4 texel = look_up(0, place), height = look_up(1, place);
    cover *= saturate(texel.a);
    put_result(at,
               z + params.height_m * cover * dot(height.rgb, vec3(1.0 / 3)) / max(height.a, 1e-6));
    put_colour(at, vec4(clamp(texel.rgb / max(texel.a, 1e-6), 0, 1), cover));
}
