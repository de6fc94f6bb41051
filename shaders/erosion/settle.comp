#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/level.glsl"

INPUT(0, before)
INPUT(1, cut)
INPUT(2, negated_graded)
OUTPUT(3, result)

float settled(ivec2 at)
{
    return mix(cut(at), -negated_graded(at), level.settling);
}

void compute(ivec2 at)
{
    // The edge follows the land inside it, as if that went on; held still, it would be a rim.
    ivec2 inside = clamp(at, ivec2(1), max(pass.grid - 2, 1));
    float here = settled(at);
    if (at != inside) {
        float rise = before(at) - before(inside), change = settled(inside) - before(inside);
        // Where water leaves, it sinks only as fast as a small stream cuts, or it would never stop.
        float fastest = 6 * level.cut * max(abs(rise), 0.1 * pass.step_m.x);
        here = min(here, before(at) + max(change, min(-fastest, -rise - fastest)));
    }
    put_result(at, max(here, min(before(at), pass.sea_level_m)));
}
