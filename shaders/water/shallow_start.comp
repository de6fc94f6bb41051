#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/shallow.glsl"

const float DEEPEST_M = 400; // what lies deeper in a lake counts as its bed

INPUT(0, ground)
INPUT(1, brim)
INPUT(2, head)
INPUT(3, spill)
OUTPUT(4, bed)
INT_OUTPUT(5, depth)
OUTPUT(6, passed_east)
OUTPUT(7, passed_north)
INT_OUTPUT(8, pipe_0)
INT_OUTPUT(9, pipe_1)
INT_OUTPUT(10, pipe_2)
INT_OUTPUT(11, pipe_3)

void compute(ivec2 at)
{
    bool wet = args.settled && head(at) > 0 && !is_sink(at, ground(at));
    float bed_m = wet ? max(ground(at), brim(at) - DEEPEST_M) : ground(at);
    put_bed(at, bed_m);
    put_depth(at, wet ? int((max(brim(at) - bed_m, 0) + head(at) + spill(at)) * UNITS_PER_M) : 0);
    put_passed_east(at, 0);
    put_passed_north(at, 0);
    put_pipe_0(at, 0);
    put_pipe_1(at, 0);
    put_pipe_2(at, 0);
    put_pipe_3(at, 0);
}
