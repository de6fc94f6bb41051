// Directions to the 8 neighbours. Opposite ones differ by 4.

const int PIT = 8, OUTLET = 9;
const int FLAG_COUNT = 64; // as in nodes/water/drainage.c

ivec2 toward(int direction)
{
    return ivec2((0x901a >> 2 * direction) & 3, (0x01a9 >> 2 * direction) & 3) - 1;
}

float distance_m(int direction)
{
    return length(vec2(toward(direction)) * pass.step_m);
}

int index_of(ivec2 at)
{
    return at.y * pass.grid.x + at.x;
}

ivec2 sample_of(int index)
{
    return ivec2(index % pass.grid.x, index / pass.grid.x);
}

// Runs a statement for each neighbour, with constants that the compiler can fold.
#define EACH_NEIGHBOUR(action) \
    action(0, ivec2(1, 0)) action(1, ivec2(1, 1)) action(2, ivec2(0, 1)) action(3, ivec2(-1, 1)) \
    action(4, ivec2(-1, 0)) action(5, ivec2(-1, -1)) action(6, ivec2(0, -1)) action(7, ivec2(1, -1))

// A float as an integer with the same order, for atomics.
uint ordered(float value)
{
    uint bits = value == 0 ? 0u : floatBitsToUint(value);
    return bits >= 0x80000000u ? ~bits : bits | 0x80000000u;
}

float unordered(uint bits)
{
    return uintBitsToFloat(bits >= 0x80000000u ? bits & 0x7fffffffu : ~bits);
}

// How a sample's water is shared among its lower neighbours.
float share(float drop, ivec2 offset)
{
    vec2 run = vec2(offset) * pass.step_m;
    return max(drop, 0) * max(drop, 0) / dot(run, run);
}
