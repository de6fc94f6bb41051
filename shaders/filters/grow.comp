#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float sign, radius_m, turn; bool ring; } args;
INPUT(0, source)
OUTPUT(1, result)

float most_of_pair(ivec2 at, ivec2 offset)
{
    return max(args.sign * source(at + offset), args.sign * source(at - offset));
}

void compute(ivec2 at)
{
    float most = args.sign * source(at);
    if (args.ring) {
        for (int i = 0; i < 8; i++) {
            vec2 offset = in_samples(args.radius_m * bearing(22.5 * (i + args.turn)));
            most = max(most, most_of_pair(at, ivec2(round(offset))));
        }
    } else {
        ivec2 reach = ivec2(args.radius_m / pass.step_m + 0.01);
        for (int y = 0; y <= reach.y; y++)
            for (int x = y == 0 ? 1 : -reach.x; x <= reach.x; x++)
                if (length(vec2(x, y) * pass.step_m) <= 1.01 * args.radius_m)
                    most = max(most, most_of_pair(at, ivec2(x, y)));
    }
    put_result(at, args.sign * most);
}
