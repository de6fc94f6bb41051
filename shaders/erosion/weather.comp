#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/level.glsl"
#include "erosion/stencil.glsl"

// Slopes give way above the talus angle, soil creeps, and sediment settles in gentle hollows.

INPUT(0, height)
INPUT(1, height_before)
INPUT(2, sediment_before)
INPUT(3, hardness)
INPUT(4, relief)
OUTPUT(5, result)
OUTPUT(6, sediment)
RING(height)

void compute(ivec2 at)
{
    float here = height(at), cell_m = min(pass.step_m.x, pass.step_m.y);
    Ring ring = height_ring(at, here);
    float slope = descent(ring), hollow = hollowness(ring), hard = saturate(hardness(at));

    float outcrop = gradient_noise(NEXT_OCTAVE * vec2(at) / 3.7, vec2(0), level.seed).x;
    float talus = level.talus * (1 + 3 * hard * hard) * (1 + 0.5 * outcrop);
    // The foot of a slope at the world's edge stays put, or the whole slope would sink for ever.
    float inward = height(clamp(at, ivec2(1), max(pass.grid - 2, 1))) - here;
    float change =
        inward > 0 ? 0 : -level.failing * cell_m * max(slope - talus, 0) * (1 - 0.9 * hard);
    change += level.creep * hollow * (1 - hard);
    // Hollows fill anywhere that is calm, but only sediment is levelled from above.
    float pace = slope / ((0.02 + 2.7 * level.grade) * max(relief(at), 0.01));
    float calm = 1 / (1 + pace * pace * pace);
    float loose = saturate(sediment_before(at) / (0.02 * cell_m));
    calm = max(calm, saturate(sediment_before(at) / cell_m - 0.3) * saturate(1.5 - 3 * slope));
    change += hollow * saturate(1.8 * level.settling) * (1 - level.creep) *
              (hollow > 0 ? mix(0.06, 1, calm) : calm * loose);

    float after = here + change;
    put_result(at, after);
    put_sediment(at, max(sediment_before(at) + after - height_before(at), 0));
}
