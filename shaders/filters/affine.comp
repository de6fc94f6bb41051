#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/bicubic.glsl"

ARGS { vec4 rows[2]; int beyond; } args;
INPUT(0, source)
BICUBIC(source)
OUTPUT(1, result)

const int MIRROR = 1, TILE = 2;

void compute(ivec2 at)
{
    vec3 here = vec3(at, 1);
    vec2 from = vec2(dot(args.rows[0].xyz, here), dot(args.rows[1].xyz, here));
    vec2 last = vec2(pass.grid - 1), inside = clamp(from, vec2(0), last);
    vec2 folded = args.beyond == MIRROR ? last - abs(mod(from, 2 * last) - last) : mod(from, last);
    if (args.beyond == MIRROR || args.beyond == TILE)
        inside = mix(clamp(folded, vec2(0), last), from, equal(from, inside));
    put_result(at, source_cubic(ivec2(0), inside));
}
