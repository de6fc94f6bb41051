#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "climate/look_up.glsl"

OUTPUT(8, trees)
OUTPUT(9, scatter)

float cover = 0;

void take(ivec2 cell, float share)
{
    cover += share * colour_and_trees(cell).a;
}

void compute(ivec2 at)
{
    look_up(at);
    put_trees(at, saturate(cover) * (1 - beach(at)));
    put_scatter(at, beach(at) > 0.5 ? 0 : material_and_scatter(chief_cell(at)).y);
}
