#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "water/shore.glsl"

ARGS { int jump; } args;
INPUT(0, way_x)
INPUT(1, way_y)
OUTPUT(2, next_x)
OUTPUT(3, next_y)

void compute(ivec2 at)
{
    vec2 best = vec2(way_x(at), way_y(at));
#define CONSIDER(d, offset) \
    { \
        ivec2 other = clamp(at + args.jump * offset, ivec2(0), pass.grid - 1); \
        vec2 theirs = vec2(way_x(other), way_y(other)); \
        vec2 way = theirs + vec2(other - at) * pass.step_m; \
        best = theirs.x < NO_SHORE_M && dot(way, way) < dot(best, best) ? way : best; \
    }
    EACH_NEIGHBOUR(CONSIDER)
    put_next_x(at, best.x);
    put_next_y(at, best.y);
}
