#version 450
#extension GL_GOOGLE_include_directive : require
// Shapes the ground to paths. The nearest piece alone would leave a cliff wherever two stretches
// are equally near, as in every hairpin. So each piece in reach has its say, in a way that fades
// with distance: on the beds, their heights are blended; beside them, the deepest cut and the
// highest fill are made, within limits that close in on each path's edge.
#include "common/kernel.glsl"
#include "paths/pieces.glsl"

INPUT(0, ground)
INPUT(1, pattern)
BILINEAR(pattern)
OUTPUT(2, height)
layout(binding = 21, std430) readonly buffer profile_block { float profile[]; };

ARGS {
    BIN_ARGS;
    int carve;
    bool at_bottom, own_profile;
    int pattern_side;
    bool pattern_mirror;
    float raise_m, bed_m, bed_per_width, bed_blend_m, rut_m, rut_gauge_m, shoulder_m;
    float cut_slope, fill_slope, reach_m, pattern_gain;
} args;

const int CARVE_MIN = 1, CARVE_MAX = 2, PROFILE_STEPS = 256;
const float ROUNDING = 0.15; // of a slope's height, where it meets the ground
const vec2 UPRIGHT = vec2(1e5);
const vec4 STEEPER = vec4(1, 2.5, 8, 1000);

// Heights are relative to the sample's own ground.
struct Works {
    float cut_m, fill_m;
    vec4 lowest, highest; // the limits, and the same with ever steeper slopes allowed
    vec2 bed, pattern;    // weighted sums, and their weights
};

// How far a slope of 1 has risen this far from the shoulder. It starts level, and ends upright.
float slope_rise_m(float out_m, float falloff_m)
{
    float round_m = falloff_m / 3, spent = out_m / (falloff_m + args.reach_m);
    return out_m * out_m / (sqrt(out_m * out_m + round_m * round_m) + round_m) /
           max(1 - spent * spent, 1e-9);
}

// How much of the path's height is left, at this share of the falloff.
float falloff_share(float x)
{
    if (x >= 1)
        return 0;
    if (!args.own_profile)
        return 0.5 + 0.5 * cos(PI * x);
    int i = int(x * PROFILE_STEPS);
    return mix(profile[i], profile[i + 1], x * PROFILE_STEPS - i);
}

float sunken_m(float depth_m, float across_m, float half_m)
{
    float inside_m = max(half_m - across_m, 0);
    float sunk = (1 - exp(-inside_m / args.bed_blend_m)) /
                 max(1 - exp(-half_m / args.bed_blend_m), 1e-6);
    float lane_m = half_m > 1.7 * args.rut_gauge_m ? half_m / 2 : 0;
    float off = (abs(abs(across_m - lane_m) - args.rut_gauge_m / 2)) / (0.22 * args.rut_gauge_m);
    return (depth_m + args.rut_m * (1 - smoothstep(0, 1, off))) * sunk;
}

float pattern_at(float repeats, float across)
{
    float along = args.pattern_mirror ? 1 - abs(mod(repeats, 2) - 1) : fract(repeats);
    return pattern_between(ivec2(0), vec2(along, saturate(0.5 + across / 2)) *
                                         (args.pattern_side - 1));
}

void add_side(inout Works works, float edge_m, float slack_m, float out_m, float falloff_m)
{
    if (out_m >= falloff_m + args.reach_m)
        return;
    float depth_m = max(abs(edge_m) - slack_m, 0);
    vec2 rise_m = vec2(args.cut_slope, args.fill_slope) * slope_rise_m(out_m, falloff_m);
    float risen = (edge_m < 0 ? rise_m.x : rise_m.y) / max(depth_m, 1e-6);
    float rounded = clamp(1 + ROUNDING - risen, 0, 2 * ROUNDING);
    float sloped = max(1 - ROUNDING - risen, 0) + rounded * rounded / (4 * ROUNDING);
    float share = falloff_share(out_m / falloff_m);
    share = args.own_profile ? share : max(share, sloped);
    works.cut_m = max(works.cut_m, edge_m < 0 ? depth_m * share : 0);
    works.fill_m = max(works.fill_m, edge_m > 0 ? depth_m * share : 0);

    // The limits are the slopes. Without those, they widen from the falloff until it ends.
    float loose_m = (abs(depth_m * (1 - share)) + 0.5 * out_m) / max(1 - out_m / falloff_m, 1e-9);
    rise_m = mix(rise_m, vec2(loose_m), greaterThan(vec2(args.cut_slope, args.fill_slope), UPRIGHT));
    works.highest = min(works.highest, edge_m + (slack_m + rise_m.x) * STEEPER);
    works.lowest = max(works.lowest, edge_m - (slack_m + rise_m.y) * STEEPER);
}

void add_piece(inout Works works, Glance glance, float ground_m)
{
    Foot foot = find_foot(glance);
    uint piece = glance.piece;
    vec4 z = pieces[piece].z, section = pieces[piece].section, run = pieces[piece].run;
    vec4 onward = pieces[piece].onward;
    float t = foot.t;
    float half_m = mix(section.x, section.y, t), tilt = mix(section.z, section.w, t);
    float falloff_m = mix(run.x, run.y, t);
    float grade = clamp((z.y + t * (2 * z.z + 3 * t * z.w)) / foot.speed, -2, 2);
    float depth_m = args.bed_m + args.bed_per_width * 2 * half_m;
    float edge_m = z.x - ground_m + t * (z.y + t * (z.z + t * z.w)) + args.raise_m +
                   (args.at_bottom ? depth_m : 0) - tilt * clamp(foot.right_m, -half_m, half_m);

    // Past its end, a piece gives way to the one that goes on there.
    vec2 next = t < 0.5 ? onward.xy : onward.zw;
    float overlap_m = clamp(dot(foot.away, next), 0, abs(foot.ahead_m));
    float across_m = walled_distance_m(piece, foot);
    float level_m = half_m + args.shoulder_m + 1e-3, out_m = across_m - level_m;

    if (out_m < 0) {
        float u = across_m / level_m;
        float yielding = 1 + 1e-5 - smoothstep(0, 0.5, overlap_m);
        float weight = yielding * (1 - u) * (1 - u) / (u * u + 0.005) + 1e-20;
        float bed_m = edge_m + grade * sign(foot.ahead_m) * overlap_m -
                      sunken_m(depth_m, across_m, half_m);
        works.bed += vec2(bed_m, 1) * weight;
    } else {
        add_side(works, edge_m, overlap_m * (abs(grade) + abs(tilt) + 0.05), out_m, falloff_m);
    }
    if (args.pattern_side > 0 && out_m < falloff_m) {
        // A pattern gives way more gently, and to any side, or a branch's would show across a fork.
        float past = next == vec2(0) ? 0 : foot.ahead_m / (0.1 * across_m + 0.5);
        float u = across_m / (level_m + falloff_m), fade = (1 - u) / (1 + past * past);
        float weight = fade * fade / (u * u + 0.01) + 1e-20;
        float repeats = mix(run.z, run.w, t + sign(foot.ahead_m) * overlap_m / foot.speed);
        float value = pattern_at(repeats, foot.right_m / (level_m + falloff_m));
        works.pattern += vec2(value * falloff_share(max(out_m, 0) / falloff_m), 1) * weight;
    }
}

// Whether the piece has nothing to say of ground that lies anywhere between two heights.
bool is_out_of_reach(Glance glance, vec2 ground_m)
{
    vec3 extent = pieces[glance.piece].extent.xyz;
    float out_m = glance.least_m - glance.widest_m - args.shoulder_m - 0.01;
    float edges_m = args.at_bottom ? args.bed_m + args.bed_per_width * 2 * glance.widest_m : 0;
    vec2 depths_m = vec2(ground_m.y - extent.x - args.raise_m,
                         extent.y + edges_m + args.raise_m - ground_m.x);
    vec2 rise_m = vec2(args.cut_slope, args.fill_slope) * slope_rise_m(out_m, extent.z);
    return out_m > extent.z && all(greaterThan(rise_m, depths_m * (1 + ROUNDING)));
}

// Where paths lie too close for their slopes, all steepen alike until they just fit.
float settle(Works works)
{
    vec4 gap = works.highest - works.lowest, middle = (works.highest + works.lowest) / 2;
    if (gap.x >= 0)
        return clamp(works.fill_m - works.cut_m, works.lowest.x, works.highest.x);
    if (gap.w <= 0)
        return middle.w;
    vec4 pair = gap.y >= 0 ? vec4(gap.xy, middle.xy)
              : gap.z >= 0 ? vec4(gap.yz, middle.yz) : vec4(gap.zw, middle.zw);
    return mix(pair.z, pair.w, pair.x / (pair.x - pair.y));
}

void compute(ivec2 at)
{
    float ground_m = ground(at);
    uvec2 bin = bin_of(at, args.first, args.columns, args.shift);
    Works works;
    vec2 range_m = vec2(ground_m);
    // A path that asks nothing of the ground may still limit the earthworks of another. Those are
    // known after the first round.
    for (int round = 0; round < 2; round++) {
        works = Works(0, 0, vec4(-1e30), vec4(1e30), vec2(0), vec2(0));
        bool missed = false;
        for (uint entry = bin.x; entry < bin.y; entry++) {
            Glance glance = glance_at(at, entry);
            if (is_out_of_reach(glance, range_m))
                missed = true;
            else
                add_piece(works, glance, ground_m);
        }
        if (!missed || works.bed.y > 0 || works.cut_m + works.fill_m == 0)
            break;
        range_m += vec2(-works.cut_m, works.fill_m);
    }
    float change_m = works.bed.y > 0 ? works.bed.x / works.bed.y : settle(works);
    if (works.pattern.y > 0)
        change_m += args.pattern_gain * works.pattern.x / works.pattern.y;
    change_m = args.carve == CARVE_MIN ? min(change_m, 0)
             : args.carve == CARVE_MAX ? max(change_m, 0) : change_m;
    put_height(at, change_m == 0 ? ground_m : ground_m + change_m); // even -0 stays
}
