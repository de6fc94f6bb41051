#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "landforms/ledges.glsl"
#include "params/canyon.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// Lengths are in half widths. The river swings from side to side along y.
float river_x(float y)
{
    float phase = 1.7 * y + 1.4 * swell(vec2(0.35 * y, 0), params.seed) + 6 * unit_float(scramble(params.seed));
    return params.meander * (0.9 * sin(mod(phase, 2 * PI) - PI) + 1.2 * swell(vec2(0.25 * y, 3), params.seed));
}

// Measured to short chords, since the distance across alone would pinch the bends.
float from_river(vec2 point)
{
    const float CHORD = 0.2;
    float half_length = 2 * params.radius_m / params.width_m;
    float first = floor(clamp(point.y, -half_length, half_length) / CHORD) - 8, nearest = 1e9;
    vec2 from = vec2(0);
    for (int i = 0; i <= 17; i++) {
        float y = clamp((first + i) * CHORD, -half_length, half_length);
        vec2 to = vec2(river_x(y), y), chord = to - from;
        float t = saturate(dot(point - from, chord) / max(dot(chord, chord), 1e-12));
        if (i > 0)
            nearest = min(nearest, length(point - from - t * chord));
        from = to;
    }
    return nearest;
}

// A simpler valley, whose slope steers the side canyons.
float valley(vec2 point)
{
    return abs(point.x - 0.6 * river_x(point.y));
}

SLOPE_OF(valley)

void compute(ivec2 at)
{
    float unit_m = params.width_m / 2;
    vec2 point = turned(position_m(at) - params.center, params.angle_deg) / unit_m;
    point += 0.1 * wander(1.2 * point, params.seed);
    float x = (from_river(point) - params.floor) / (1 - params.floor);
    if (x > 0 && x < 6) {
        // Scaling the distance, in place of adding to it, leaves the floor unbroken.
        float notches = spurs(point, unit_m, valley_slope(point, 0.6), 1.25, 1.5, params.seed);
        x *= exp(2.4 * params.branches * notches / (1 + abs(notches)) * ease(-0.3, 0.5, x));
        x *= 1 + 0.09 * detail(point, unit_m, 4, 8, params.seed);
    }
    float depth = 1 - ledges(x, params.tiers, params.cliffs, params.seed);
    put_result(at, -params.depth_m * depth);
    put_area(at, ease(1.02, 0.97, x));
}
