#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "erosion/level.glsl"
#include "erosion/stencil.glsl"

// The terms of one implicit step: z = (z + F (z of the receiver + graded rise)) / (1 + F). First,
// the river that leaves a closed basin cuts part of the way down through its rim.

INPUT(0, height)
INPUT(1, breached)
INPUT(2, old_flow)
INT_INPUT(3, direction)
INT_INPUT(4, total)
INPUT(5, hardness)
INPUT(6, relief)
OUTPUT(7, factor)
OUTPUT(8, constant)
OUTPUT(9, limit)
OUTPUT(10, flow)
RING(height)

void compute(ivec2 at)
{
    float area = float(uint(total(at))) / level.rain_unit * cell_m2();
    // Each step draws its own routing, and their running mean is smooth.
    put_flow(at, mix(old_flow(at), area, level.step == 0 ? 1 : 0.35));
    float hard = hardness(at), power = retreat(area, hard);
    float here = height(at);
    here -= (here - breached(at)) * level.breaching * saturate(10 * power);
    put_limit(at, here);
    int way = direction(at);
    if (way >= PIT) {
        put_factor(at, 0);
        put_constant(at, here);
        return;
    }
    // The receiver lies a little aside of the true way down. Without making up for that, slopes
    // that face between the grid's directions would outlast the others.
    float run = distance_m(way), along = (height(at) - height(at + toward(way))) / run;
    float aside = clamp(descent(height_ring(at, height(at))) / max(along, 1e-6), 0.7, 1.6);
    float pull = power * aside * sqrt(cell_m2()) / run;
    // The sea is the base level, however deep its floor.
    bool at_shore = height(at + toward(way)) < pass.sea_level_m;
    float rise = run * graded_slope(area, relief(at)) + (at_shore ? pass.sea_level_m : 0);
    put_factor(at, at_shore ? 0 : pull / (1 + pull));
    put_constant(at, (here + pull * rise) / (1 + pull));
}
