#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "params/coast.glsl"

// Ground near the shore is drawn to a profile of the distance from it. Heights are above the sea.

INPUT(0, ground)
INPUT(1, inland) // the distance from the input's shore; then smoothed a little, and a lot
INPUT(2, inland_smooth)
INPUT(3, inland_broad)
OUTPUT(4, result)
OUTPUT(5, beach)
OUTPUT(6, cliff)
OUTPUT(7, distance_m)

float shelf_and_beach(float from_shore_m)
{
    float out_to_sea = max(-from_shore_m, 0) / params.shelf_m;
    float up_the_beach = saturate(from_shore_m / max(params.beach_m, 1e-3));
    return params.beach_height_m * up_the_beach * (1.5 - 0.5 * up_the_beach) -
           params.shelf_depth_m * out_to_sea * 1.5 / (1 + 0.5 * out_to_sea);
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at);
    float before = ground(at) - pass.sea_level_m;

    // Smoothing the distance lowers it on a headland and raises it in a bay.
    float jutting = (inland_smooth(at) - inland_broad(at)) / params.feature_m;
    float exposed = smoothstep(
        -1, 1, 12 * jutting + 1.5 * fractal(point_m, 1.8 * params.feature_m, 2, params.seed));
    float crags = fractal(point_m, 0.2 * params.feature_m, 5, params.seed + 1u);
    float sand_m = params.beach_m * (1 - exposed);
    float advance_m = 0.7 * sand_m + exposed * (inland(at) - inland_smooth(at) -
                                                params.retreat_m * (1 + 0.3 * crags));
    // Out at sea, the bed forgets which kind of shore it lies off.
    float inshore =
        smoothstep(-1, 0, inland_smooth(at) / (2 * params.beach_m + params.retreat_m + 1));
    float from_shore_m = inland_smooth(at) + inshore * advance_m;

    float bed = shelf_and_beach(from_shore_m);
    float raising = smoothstep(-1.7, -0.7, from_shore_m / params.shelf_m) *
                    (1 - smoothstep(1, 2, from_shore_m / max(params.beach_m, 1e-3)));
    float raised = before + raising * max(bed - before, 0);

    // Behind a beach the waves seldom reach, and the bluff lies back.
    float behind_m = max(from_shore_m - sand_m, 0);
    float steepness = tan(radians(params.cliff_deg)) * mix(0.3, 1, exposed);
    float face = bed + behind_m * steepness;
    float cutting = smoothstep(-1, -0.3, from_shore_m / params.shelf_m) *
                    (1 - smoothstep(1, 3, behind_m / max(params.retreat_m + params.beach_m, 1e-3)));
    float cut = cutting * max(raised - face, 0), after = raised - cut;

    float edge_m = max(pass.step_m.x, pass.step_m.y);
    float on_bed = 1 - smoothstep(0, 0.5 * params.beach_height_m, abs(after - bed));
    float near = 1 - smoothstep(0.6, 1.5, abs(from_shore_m) / max(params.beach_m, 1e-3));
    put_result(at, ground(at) + (after - before));
    put_beach(at, on_bed * near * smoothstep(0.05, 0.3, 1 - exposed));
    // A face may be narrower than a sample, so its mask takes in the foot and the brink.
    float on_face = smoothstep(-edge_m, 0, from_shore_m - sand_m) *
                    smoothstep(-edge_m, 0, (raised - face) / steepness);
    put_cliff(at,
              on_face * cutting * smoothstep(1, 4, raised - bed) * smoothstep(0.1, 0.5, exposed));
    put_distance_m(at, from_shore_m);
}
