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
    float phase = 1.7 * y + 1.4 * swell(vec2(0.35 * y, 0), params.seed) +
                  6 * unit_float(scramble(params.seed));
    return params.meander * (0.9 * sin(mod(phase, 2 * PI) - PI) +
                             1.2 * swell(vec2(0.25 * y, 3), params.seed));
}

// The way up from the nearest stream: 0 on the floor and 1 at the rim. The slope is a mean over
// all near streams, so that it turns gradually between them.
struct Wall {
    float x, weight;
    vec2 slope;
};

// A straight stream whose bed climbs from beds.x to beds.y, with walls of a given width.
void add_stream(inout Wall wall, vec2 point, vec2 from, vec2 to, vec2 beds, float width)
{
    vec2 chord = to - from;
    float t = saturate(dot(point - from, chord) / max(dot(chord, chord), 1e-12));
    vec2 away = point - from - t * chord;
    float x = lerp(beds.x, beds.y, t) + length(away) / width;
    float weight = pow(saturate(1.6 - x) + 1e-3, 8);
    wall.x = min(wall.x, x);
    wall.weight += weight;
    wall.slope += weight * away / (length(away) + 0.05);
}

// In short chords, since the distance across alone would pinch the bends.
void add_river(inout Wall wall, vec2 point, float half_length)
{
    const float CHORD = 0.2;
    float first = floor(clamp(point.y, -half_length, half_length) / CHORD) - 8;
    float width = 0.8 * (1 - params.floor), bed = -params.floor / width;
    vec2 from = vec2(0);
    for (int i = 0; i <= 17; i++) {
        float y = clamp((first + i) * CHORD, -half_length, half_length);
        vec2 to = vec2(river_x(y), y);
        if (i > 0)
            add_stream(wall, point, from, to, vec2(bed), width);
        from = to;
    }
}

// They leave the river on alternate sides, and fork once.
void add_side_canyons(inout Wall wall, vec2 point, float half_length)
{
    const float SPACING = 0.65;
    int nearest = int(round(clamp(point.y, -half_length, half_length) / SPACING));
    for (int i = nearest - 4; i <= nearest + 4; i++) {
        uint id = hash(ivec2(i, 1), scramble(params.seed));
        vec2 chance = unit_pair(id), bend = unit_pair(scramble(id)) - 0.5;
        float y = (i + 0.7 * (chance.x - 0.5)) * SPACING, side = (i & 1) == 0 ? 1 : -1;
        if (abs(y) > half_length)
            continue;
        float reach = params.branches * (1.3 + 2.1 * chance.y);
        vec2 mouth = vec2(river_x(y), y), fork = mouth + reach * vec2(0.55 * side, 0.25 * bend.x);
        add_stream(wall, point, mouth, fork, vec2(0, 0.38), 0.5);
        add_stream(wall, point, fork, fork + reach * vec2(side * (0.4 + 0.3 * bend.y), 0.2),
                   vec2(0.38, 0.85), 0.5);
        add_stream(wall, point, fork, fork + reach * vec2(side * (0.4 - 0.3 * bend.y), -0.2),
                   vec2(0.38, 0.85), 0.5);
    }
}

void compute(ivec2 at)
{
    float unit_m = params.width_m / 2, half_length = params.radius_m / unit_m;
    vec2 point = turned(position_m(at) - params.center, params.angle_deg) / unit_m;
    point += 0.13 * wander(1.3 * point, params.seed);
    Wall wall = Wall(9, 1e-9, vec2(0));
    add_river(wall, point, half_length);
    add_side_canyons(wall, point, half_length);
    float x = wall.x;
    if (x > 0 && x < 1.6) {
        float notches = spurs(point, unit_m, wall.slope / wall.weight, 0.45, 0.65, params.seed);
        x += ease(0, 0.25, x) * (notches + 0.05 * detail(point, unit_m, 3, 9, params.seed));
    }
    put_result(at, params.depth_m * (ledges(x, params.tiers, params.cliffs, params.seed) - 1));
    put_area(at, ease(1.02, 0.97, x));
}
