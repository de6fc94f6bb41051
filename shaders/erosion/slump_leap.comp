#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/slump_step.glsl"

// Several rounds of slump_change and slump. A group holds a tile, and a rim that each step spoils
// one sample further in. The pass's rectangle counts whole groups, so all reach each barrier.

const int LEAP = 8, TILE = 16, SIDE = TILE + 2 * LEAP, ROWS = 4;

ARGS { ivec4 rect; float reach_m; int steps; float momenta[LEAP]; } args;
INPUT(0, ground)
INPUT(1, tangent)
INPUT(2, start_east)
INPUT(3, start_south)
INPUT(4, added_east)
INPUT(5, added_south)
INPUT(6, ahead_east)
INPUT(7, ahead_south)
OUTPUT(8, added_east_after)
OUTPUT(9, added_south_after)
OUTPUT(10, ahead_east_after)
OUTPUT(11, ahead_south_after)

shared vec2 aheads[SIDE][SIDE];
shared float changes[SIDE][SIDE];

// Each invocation keeps a column of these.
struct Sample {
    vec2 drop, start, start_gain, added, ahead;
    float tangent;
};

Sample load(ivec2 at)
{
    vec2 start = vec2(start_east(at), start_south(at));
    vec2 inside = vec2(greaterThan(at, ivec2(0)));
    precise vec2 drop = ground(at) - vec2(ground(at + ivec2(1, 0)), ground(at + ivec2(0, 1)));
    precise vec2 gain = inside * vec2(start_east(at - ivec2(1, 0)), start_south(at - ivec2(0, 1))) - start;
    return Sample(drop, start, gain, vec2(added_east(at), added_south(at)),
                  vec2(ahead_east(at), ahead_south(at)), tangent(at));
}

float change_of(Sample it, ivec2 at, ivec2 own)
{
    ivec2 before = max(own - 1, 0);
    vec2 inside = vec2(greaterThan(at, ivec2(0)));
    precise vec2 gain = it.start_gain + (inside * vec2(aheads[own.y][before.x].x, aheads[before.y][own.x].y) - it.ahead);
    gain *= 2 - inside + vec2(equal(at, pass.grid - 1));
    return gain.x + gain.y;
}

void advance(inout Sample it, ivec2 at, ivec2 own, float momentum)
{
    ivec2 after = min(own + ivec2(lessThan(at, pass.grid - 1)), SIDE - 1);
    precise vec2 fall = (it.drop + (changes[own.y][own.x] - vec2(changes[own.y][after.x], changes[after.y][own.x]))) / pass.step_m;
    vec2 added = slump_step(fall, it.start, it.ahead, it.tangent, args.reach_m);
    it.ahead = added + momentum * (added - it.added);
    it.added = added;
}


void compute(ivec2 invocation)
{
    ivec2 size = ivec2(gl_WorkGroupSize.xy);
    ivec2 corner = (args.rect.xy / TILE + invocation / size) * TILE - LEAP;
    ivec2 first = invocation % size * ivec2(1, ROWS);
    Sample samples[ROWS];
    for (int k = 0; k < ROWS; k++)
        samples[k] = load(corner + first + ivec2(0, k));

    for (int step = 0; step < args.steps; step++) {
        for (int k = 0; k < ROWS; k++)
            aheads[first.y + k][first.x] = samples[k].ahead;
        barrier();
        for (int k = 0; k < ROWS; k++)
            changes[first.y + k][first.x] = change_of(samples[k], corner + first + ivec2(0, k), first + ivec2(0, k));
        barrier();
        for (int k = 0; k < ROWS; k++)
            advance(samples[k], corner + first + ivec2(0, k), first + ivec2(0, k), args.momenta[step]);
    }

    for (int k = 0; k < ROWS; k++) {
        ivec2 own = first + ivec2(0, k), at = corner + own;
        if (any(lessThan(own, ivec2(LEAP))) || any(greaterThanEqual(own, ivec2(LEAP + TILE))) ||
            any(lessThan(at, args.rect.xy)) || any(greaterThanEqual(at, args.rect.xy + args.rect.zw)))
            continue;
        put_added_east_after(at, samples[k].added.x);
        put_added_south_after(at, samples[k].added.y);
        put_ahead_east_after(at, samples[k].ahead.x);
        put_ahead_south_after(at, samples[k].ahead.y);
    }
}
