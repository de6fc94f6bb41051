#version 450
#extension GL_GOOGLE_include_directive : require
// Gives what was warped on a coarser level the finer detail of its input, which does not move. The
// detail is held within the relief round it, or a mask's old outline would show as a ghost.
#include "common/kernel.glsl"

INPUT(0, moved)
INPUT(1, fine)
INPUT(2, coarse)
OUTPUT(3, result)

ARGS {
    int reach; // in samples
} args;

void compute(ivec2 at)
{
    ivec2 east = ivec2(args.reach, 0), south = east.yx;
    float middle = moved(at);
    vec4 round_it = vec4(moved(at + east), moved(at - east), moved(at + south), moved(at - south));
    vec2 low = min(round_it.xy, round_it.zw), high = max(round_it.xy, round_it.zw);
    put_result(at, clamp(middle + (fine(at) - coarse(at)), min(middle, min(low.x, low.y)),
                         max(middle, max(high.x, high.y))));
}
