// Where on the level before a sample takes its start from. Needs common/noise.glsl.

#define MORE_ARGS int coarse_width, coarse_height;
#include "erosion/level.glsl"

// Returns the offset from a coarse sample.
vec2 warped_place(ivec2 at, out ivec2 base)
{
    uvec2 steps = uvec2(pass.grid - 1);
    uvec2 scaled = uvec2(at) * uvec2(coarse_width - 1, coarse_height - 1);
    base = ivec2(scaled / steps);
    vec2 offset = vec2(scaled % steps) / vec2(steps);

    // Plain enlarging would keep the coarse grid's valleys dead straight.
    vec2 lattice = NEXT_OCTAVE * vec2(at) / 6.3;
    vec2 inland = min(vec2(min(at, pass.grid - 1 - at)) / 4, 1);
    return offset + level.warp * inland *
                        vec2(gradient_noise(lattice, vec2(0), level.seed).x,
                             gradient_noise(lattice + 0.5, vec2(0), ~level.seed).x);
}
