#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "water/drainage.glsl"

// Each sample's way down, before any basin is joined to another.

ARGS { bool ends_at_sea; float randomness; uint seed; } args;
INPUT(0, height)
INT_OUTPUT(1, direction)

void compute(ivec2 at)
{
    float here = height(at), best = 0;
    uint luck = hash(at, args.seed);
    int chosen = PIT;
    // A draw for each neighbour scales its slope, which frees valleys from the grid's 8 directions.
#define CONSIDER(d, offset) \
    { \
        float draw = float((luck >> 4 * d) & 15u) / 16; \
        float slope = (here - height(at + offset)) / length(vec2(offset) * pass.step_m) * \
                      (1 - args.randomness * draw); \
        chosen = slope > best ? d : chosen; \
        best = max(best, slope); \
    }
    EACH_NEIGHBOUR(CONSIDER)
    bool outlet = is_on_edge(at) || (args.ends_at_sea && here < pass.sea_level_m);
    put_direction(at, outlet ? OUTLET : chosen);
}
