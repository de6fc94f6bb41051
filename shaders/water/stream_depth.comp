#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "water/shallow.glsl"

// Finds how high a stream must stand in its valley to carry its water. These are the solver's
// terms, by which a lake takes the height of the stream below it.

const int BANK_SAMPLES = 5;
const float DEEPEST_M = 8, FASTEST_M_S = 3;
const float CHANNEL_WIDTH = 0.42; // in cells: a lone line of samples flows through one pipe

INPUT(0, ground)
INPUT(1, brim)
INT_INPUT(2, direction)
INT_INPUT(3, total)
OUTPUT(4, factor)
OUTPUT(5, constant)
OUTPUT(6, limit)
OUTPUT(7, spill) // what stands over the banks, as more depth in the channel

vec2 banks[BANK_SAMPLES]; // left and right, above the channel

// The discharge per metre of a cell's width at this depth in the channel, and the banks' depths.
vec2 carried(float depth_m, float pace)
{
    vec2 sum = vec2(CHANNEL_WIDTH * depth_m * min(pace * pow(depth_m, 2.0 / 3), FASTEST_M_S), 0);
    for (int i = 0; i < BANK_SAMPLES; i++) {
        vec2 over = max(depth_m - banks[i], 1e-20);
        sum += vec2(dot(over, min(pace * pow(over, vec2(2.0 / 3)), FASTEST_M_S)), over.x + over.y);
    }
    return sum;
}

// The depth in the channel, and the spill.
vec2 stream(ivec2 at, int way)
{
    float slope = way < PIT ? (brim(at) - brim(at + toward(way))) / distance_m(way) : 0;
    float pace = sqrt(max(slope, 0.002)) / args.roughness;
    float per_m = float(uint(total(at))) / args.counts_per_m3_s / sqrt(cell_m2());
    float high = max(pow(per_m / CHANNEL_WIDTH / pace, 0.6), per_m / CHANNEL_WIDTH / FASTEST_M_S);
    // Beside a trickle runs another, which needs the room itself.
    if (high < 0.1 || way >= PIT)
        return vec2(high, 0);

    ivec2 aside = toward((way + 2) % 8);
    vec2 highest = vec2(0);
    for (int i = 0; i < BANK_SAMPLES; i++)
        banks[i] = highest =
            max(highest, vec2(brim(at + (i + 1) * aside), brim(at - (i + 1) * aside)) - brim(at));
    float low = 0;
    for (int i = 0; i < 10; i++) {
        float middle = (low + high) / 2;
        if (carried(middle, pace).x < per_m)
            low = middle;
        else
            high = middle;
    }
    return vec2(high, carried(high, pace).y * (way % 2 + 1));
}

void compute(ivec2 at)
{
    bool lake = brim(at) > ground(at);
    vec2 depths = lake || total(at) == 0 ? vec2(0) : stream(at, direction(at));
    put_factor(at, lake ? 1 : 0);
    put_constant(at, depths.x);
    put_limit(at, DEEPEST_M);
    put_spill(at, min(depths.y, 2 * DEEPEST_M));
}
