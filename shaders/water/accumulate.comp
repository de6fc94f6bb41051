#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"

// After round k, a sample holds the sum, or the least, of the values of all that lie fewer than
// 2^((k + 1) × doublings) steps upstream.

ARGS { int round, rounds, doublings; bool least; } args;
INT_INPUT(0, direction)
INT_INPUT(1, rain)
INT_OUTPUT(2, total)
INPUT(3, height)
OUTPUT(4, lowest)
BUFFER(0, uint, unfinished) // by round
BUFFER(1, int, even_targets)
BUFFER(2, int, odd_targets)
BUFFER(3, uint, even_values) // between rounds, one of these two is all zero
BUFFER(4, uint, odd_values)  // heights are inverted, so that zero is neutral for them too

#define MERGE(into, value) (args.least ? atomicMax(into, value) : atomicAdd(into, value))
#define STEP(targets, values, next_targets, next_values) \
    { \
        uint value = values[i]; \
        int target = targets[i]; \
        values[i] = 0u; \
        MERGE(next_values[i], value); \
        for (int leap = 1; leap < 1 << args.doublings && target >= 0; leap++) { \
            MERGE(next_values[target], value); \
            target = targets[target]; \
        } \
        next_targets[i] = target; \
        if (target >= 0 && unfinished[args.round] == 0u) \
            unfinished[args.round] = 1u; \
    }

void compute(ivec2 at)
{
    int i = index_of(at);
    if (args.round < 0) {
        even_targets[i] = direction(at) < PIT ? index_of(at + toward(direction(at))) : -1;
        even_values[i] = args.least ? ~ordered(height(at)) : uint(rain(at));
        odd_values[i] = 0u;
        for (int round = 0; i == 0 && round < args.rounds; round++)
            unfinished[round] = 0u;
    } else if (args.round == args.rounds) {
        uint value = even_values[i] + odd_values[i];
        if (args.least)
            put_lowest(at, unordered(~value));
        else
            put_total(at, int(value));
    } else if (args.round == 0 || unfinished[args.round - 1] != 0u) {
        if (args.round % 2 == 0)
            STEP(even_targets, even_values, odd_targets, odd_values)
        else
            STEP(odd_targets, odd_values, even_targets, even_values)
    }
}
