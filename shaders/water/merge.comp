#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"

// Joins closed basins through their lowest passes, by Boruvka's algorithm. A basin is named by its
// pit's index. Sample 0 lies on the edge, so 0 can name all that reaches an outlet.

const int START = 0, JUMP = 1, LABEL = 2, FIND_LOWEST = 3, CHOOSE = 4, HOOK = 5, REGROUP = 6,
          CARVE = 7, FILL = 8;
const uint NONE = 0xffffffffu;

ARGS { int phase, round; } args;
INPUT(0, height)
layout(binding = 3, r32i) uniform iimage2D directions;
INT_OUTPUT(2, rounds_needed) // one sample: as many as are known to be, so far
OUTPUT(3, filled)
BUFFER(0, uint, still_closed) // by round
BUFFER(1, int, basins)        // by sample; the rest are by basin
BUFFER(2, int, groups)
BUFFER(3, int, hooks)   // the group that a group joins
BUFFER(4, uint, lowest) // the height of a group's lowest pass, as an ordered integer
BUFFER(5, uint, chosen) // that pass: 4 × its first sample + the direction to its second
BUFFER(6, int, exits)   // 8 × the sample that a basin leaves by + the direction
BUFFER(7, uint, levels) // the height that a basin fills to, as an ordered integer

int beyond(int exit)
{
    return exit / 8 + index_of(toward(exit % 8));
}

int reversed(int exit)
{
    return 8 * beyond(exit) + (exit % 8 ^ 4);
}

void start(ivec2 at, int i)
{
    int direction = imageLoad(directions, at).x;
    basins[i] = direction == OUTLET ? 0 : direction == PIT ? i : index_of(at + toward(direction));
    if (direction == PIT || i == 0) {
        groups[i] = hooks[i] = i;
        lowest[i] = chosen[i] = NONE;
        exits[i] = -1;
        levels[i] = 0u;
    }
    if (i == 0) {
        put_rounds_needed(at, 1);
        for (int round = 0; round < FLAG_COUNT; round++)
            still_closed[round] = 0u;
    }
}

// Others shorten the path meanwhile. Whatever we read lies downstream, so the end is the same.
void descend(int i, int most_steps)
{
    int reached = basins[i];
    for (int step = 0; step < most_steps; step++) {
        int next = basins[reached];
        if (next == reached)
            break;
        basins[i] = reached = next;
    }
}

// Passes are ranked by height and then by id, in two sweeps, since there are no 64-bit atomics.
void offer_passes(ivec2 at, int i)
{
    int basin = basins[i], group = groups[basin];
    if (group == 0)
        return;
    uint best = NONE, best_id = NONE;
    for (int d = 0; d < 8; d++) {
        int other = i + index_of(toward(d)), other_basin = basins[other];
        if (other_basin == basin || groups[other_basin] == group)
            continue;
        uint rank = ordered(max(height(at), height(at + toward(d))));
        uint id = d < 4 ? 4 * i + d : 4 * other + d - 4;
        if (rank < best || (rank == best && id < best_id)) {
            best = rank;
            best_id = id;
        }
    }
    if (args.phase == FIND_LOWEST && best < lowest[group])
        atomicMin(lowest[group], best);
    else if (args.phase == CHOOSE && best_id != NONE && best == lowest[group])
        atomicMin(chosen[group], best_id);
}

void hook(int basin)
{
    int group = groups[basin];
    if (group == 0)
        return;
    levels[basin] = max(levels[basin], lowest[group]);
    if (group != basin)
        return;
    int exit = int(chosen[group] / 4 * 8 + chosen[group] % 4);
    if (groups[basins[exit / 8]] != group)
        exit = reversed(exit);
    int other = groups[basins[beyond(exit)]];
    if (chosen[other] == chosen[group] && group < other)
        return; // they chose each other
    hooks[group] = other;
    // The group drained to its root basin; now all of it must drain to this exit.
    while (exit >= 0) {
        int held = basins[exit / 8], old = exits[held];
        exits[held] = exit;
        exit = old < 0 ? old : reversed(old);
    }
}

void regroup(int basin)
{
    int group = groups[basin];
    while (hooks[group] != group) {
        int further = hooks[hooks[group]];
        hooks[group] = further;
        group = further;
    }
    groups[basin] = group;
    lowest[basin] = chosen[basin] = NONE;
    if (group != 0 && still_closed[args.round] == 0u) {
        still_closed[args.round] = 1u;
        put_rounds_needed(ivec2(0), args.round + 2);
    }
}

void carve(int basin)
{
    ivec2 at = sample_of(exits[basin] / 8);
    int direction = exits[basin] % 8;
    for (;;) {
        int old = imageLoad(directions, at).x;
        imageStore(directions, at, ivec4(direction));
        if (old >= PIT)
            return;
        at += toward(old);
        direction = old ^ 4;
    }
}

void compute(ivec2 at)
{
    int i = index_of(at);
    bool in_round = args.phase >= FIND_LOWEST && args.phase <= REGROUP;
    if (in_round && args.round > 0 && still_closed[args.round - 1] == 0u)
        return;
    if (args.phase == START)
        start(at, i);
    else if (args.phase == JUMP || args.phase == LABEL)
        descend(i, args.phase == JUMP ? 12 : 0x7fffffff);
    else if (args.phase == FIND_LOWEST || args.phase == CHOOSE)
        offer_passes(at, i);
    else if (args.phase == FILL)
        put_filled(at, basins[i] == 0 ? height(at) : max(height(at), unordered(levels[basins[i]])));
    else if (i == 0 || basins[i] != i)
        return;
    else if (args.phase == HOOK)
        hook(i);
    else if (args.phase == REGROUP)
        regroup(i);
    else
        carve(i);
}
