#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "water/drainage.glsl"
#include "erosion/gully.glsl"

INPUT(0, way)
INPUT(1, vigour)
INPUT(2, count)
OUTPUT(3, gully)

float share_of(float sites)
{
    return min(0.42 * sqrt(sites - 0.7), 1);
}

void compute(ivec2 at)
{
    int chosen = int(way(at));
    ivec2 next = chosen < PIT ? at + toward(chosen) : at;
    // A small gully hangs above the large one that it joins.
    float joining = share_of(min(count(next), count(at) + 2));
    put_gully(at, packed_gully(chosen, vec3(vigour(at) * share_of(count(at)),
                                            vigour(next) * joining, vigour(at))));
}
