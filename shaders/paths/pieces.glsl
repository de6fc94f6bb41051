// The pieces of paths that may reach a sample, and the nearest point of each. See
// nodes/paths/pieces.h. Members are whole vectors because lavapipe loads each on its own.

struct Piece {
    ivec2 origin;
    vec2 start;
    vec4 chord;   // xy; its bulge; its widest half
    vec4 extent;  // its lowest and highest edge; its farthest falloff
    vec4 power;   // the factors of t and t²
    vec4 z;
    vec4 section; // half widths; tilts
    vec4 run;     // falloffs; repeats
    vec4 onward;
    vec4 room;
};

layout(binding = 18, std430) readonly buffer pieces_block { Piece pieces[]; };
layout(binding = 19, std430) readonly buffer starts_block { uint starts[]; };
layout(binding = 20, std430) readonly buffer entries_block { uint entries[]; };

#define BIN_ARGS ivec2 first; int columns; int shift

// Where a sample's entries start and end.
uvec2 bin_of(ivec2 at, ivec2 first, int columns, int shift)
{
    ivec2 bin = (at - first) >> shift;
    int index = bin.y * columns + bin.x;
    return uvec2(starts[index], starts[index + 1]);
}

// A first look at a piece, which is cheap.
struct Glance {
    uint piece;
    vec2 place; // the sample, from the piece's start
    vec2 chord;
    float t;       // of the chord's nearest point
    float least_m; // the centre line comes no nearer
    float widest_m;
};

Glance glance_at(ivec2 at, uint entry)
{
    uint piece = entries[entry];
    vec4 chord = pieces[piece].chord;
    vec2 place = vec2(at - pieces[piece].origin) * vec2(pass.step_m.x, -pass.step_m.y) -
                 pieces[piece].start;
    float t = saturate(dot(place, chord.xy) / max(dot(chord.xy, chord.xy), 1e-12));
    return Glance(piece, place, chord.xy, t, distance(place, t * chord.xy) - chord.z, chord.w);
}

struct Foot {
    float t;
    vec2 away;    // from the nearest point to the sample
    vec2 tangent; // of length 1
    float speed;  // metres for each unit of t
    float ahead_m, right_m; // `away` along and across the tangent. The first is 0 but at the ends.
};

// Newton's method, from the chord's nearest point.
Foot find_foot(Glance glance)
{
    vec4 power = pieces[glance.piece].power;
    vec2 a = power.xy, b = power.zw, c = glance.chord - a - b;
    float t = glance.t;
#define MISS (t * (a + t * (b + t * c)) - glance.place)
#define VELOCITY (a + t * (2 * b + 3 * t * c))
    // Beyond the centre of curvature the true step would climb, so the divisor has a floor.
#define STEP \
    t = saturate(t - dot(MISS, VELOCITY) / \
                     max(dot(VELOCITY, VELOCITY) + dot(MISS, 2 * b + 6 * t * c), \
                         0.05 * dot(VELOCITY, VELOCITY) + 1e-12));
    STEP STEP STEP
    vec2 away = -MISS, velocity = VELOCITY + 1e-6 * glance.chord;
    float speed = max(length(velocity), 1e-12);
    vec2 tangent = velocity / speed;
    return Foot(t, away, tangent, speed, t > 0 && t < 1 ? 0 : dot(away, tangent),
                away.x * tangent.y - away.y * tangent.x);
}

// How far the sample lies from the centre line. Past the start of a bridge or a tunnel that grows
// much faster, which makes a wall of the path's round end.
float walled_distance_m(uint piece, Foot foot)
{
    vec2 room_m = pieces[piece].room.xy;
    float past_m = abs(foot.ahead_m) - (foot.t < 0.5 ? room_m.x : room_m.y);
    return length(foot.away) + 8 * max(past_m, 0);
}
