#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, east)
INPUT(1, north)
OUTPUT(2, result)

void compute(ivec2 at)
{
    vec2 way = vec2(east(at), north(at));
    float angle = degrees(atan_exact(abs(way.x) / max(abs(way.y), 1e-12)));
    angle = way.y < -1e-12 ? 180 - angle : angle;
    put_result(at, way.x < -1e-6 ? 360 - angle : angle);
}
