#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "water/drainage.glsl"

// Roughens level ground by a few millimetres of noise. Ground with any slope is left alone.

INPUT(0, height)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float here = height(at);
    int equals = 0;
#define COUNT(d, offset) equals += int(height(at + offset) == here);
    EACH_NEIGHBOUR(COUNT)
    vec2 point = NEXT_OCTAVE * vec2(at);
    float bump =
        gradient_noise(point / 23, vec2(0), 1u).x + 0.4 * gradient_noise(point / 7, vec2(0), 2u).x;
    // High ground needs more, or a float could not hold it. What would sink into the sea rises.
    float change = max(0.002, 2e-5 * abs(here)) * (1.5 + bump);
    bool level = equals >= 5 && !is_on_edge(at) && here >= pass.sea_level_m;
    float bumped = here - change >= pass.sea_level_m ? here - change : here + change;
    put_result(at, level ? bumped : here);
}
