#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "water/drainage.glsl"
#include "params/watersheds.glsl"

// The solver's terms: a mouth holds its own label, and any other sample its receiver's.

INT_INPUT(0, direction)
INT_INPUT(1, count)
OUTPUT(2, factor)
OUTPUT(3, constant)

bool is_large(int samples)
{
    return samples * pass.step_m.x * pass.step_m.y >= params.min_size_m * params.min_size_m;
}

bool joins_another_river(ivec2 at)
{
    ivec2 below = at + toward(direction(at));
    int rivers = 0;
#define COUNT(d, offset) \
    rivers += int(direction(below + offset) == (d ^ 4) && is_large(count(below + offset)));
    EACH_NEIGHBOUR(COUNT)
    return rivers > 1;
}

void compute(ivec2 at)
{
    bool large = is_large(count(at));
    bool mouth = direction(at) >= PIT || (params.split && large && joins_another_river(at));
    put_factor(at, mouth ? 0 : 1);
    put_constant(
        at, mouth && large && count(at) > 1 ? mix(0.1, 1, unit_float(hash(at, params.seed))) : 0);
}
