#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { bool colour, straight; } args;
INPUT(0, beneath)
INPUT(1, value) // premultiplied
INPUT(2, coverage)
OUTPUT(3, result)
OUTPUT(4, covered)

void compute(ivec2 at)
{
    float share = coverage(at);
    float result = beneath(at) * (1 - share) + value(at);
    if (args.straight) // too faint a coverage is mostly rounding
        result = share > 1e-5 ? value(at) / share : 0;
    put_result(at, args.colour ? saturate(result) : result);
    put_covered(at, saturate(share));
}
