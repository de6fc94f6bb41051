// Reads a sweep, for the kernels that sum over horizons.

ARGS {
    ivec2 grid;
    int axis;
    bool backward;
    int shear, slot;
    float run_m;
    bool first_sight;
    vec2 toward;
    float elevation, softness, weight, near_m;
} args;
#include "masks/sweep.glsl"

INPUT(0, terrain)
BILINEAR(terrain)
GRADIENT(terrain)
INPUT(1, heights)
INT_INPUT(2, hull)

// Declares add_name(at, value, least, most), which adds this sight's share to a mean, and keeps
// rounding from taking that beyond its bounds.
#define MEAN(slot, name) \
    layout(binding = 2 + slot, r32f) uniform image2D name##_image; \
    void add_##name(ivec2 at, float value, float least, float most) \
    { \
        at -= pass.views[slot].xy; \
        float sum = args.first_sight ? 0 : imageLoad(name##_image, at).x; \
        imageStore(name##_image, at, vec4(clamp(sum + args.weight * value, least, most))); \
    }

// The tangent of a line's horizon at a step, for an eye that is some steps further on.
float tangent_on(int line, int step, float further, float eye_m)
{
    int summit = hull(record_of(step, line));
    if (summit == NO_HORIZON)
        return 0;
    return (heights(record_of(summit, line)) - eye_m) / ((step - summit + further) * args.run_m);
}

// Between the two lines that pass a place. On a finer grid the eye is at the sample's own height.
float swept_tangent(int step, float across, float further, float eye_m)
{
    float fraction;
    int drifted = drift(step, fraction);
    float row = floor(across - fraction), t = across - fraction - row;
    int line = wrap_line(int(row) + 1 - drifted), other = t > 0 ? wrap_line(line + 1) : line;
    vec2 eyes_m = vec2(heights(record_of(step, line)), heights(record_of(step, other)));
    if (further > 0)
        eyes_m += eye_m - lerp(eyes_m.x, eyes_m.y, t);
    return lerp(tangent_on(line, step, further, eyes_m.x),
                tangent_on(other, step, further, eyes_m.y), t);
}

float nearby_tangent(ivec2 at)
{
    const int MOST_TAPS = 32;
    float reach_m = args.near_m + args.run_m, tangent = -1e9;
    int taps = int(clamp(reach_m / min(pass.step_m.x, pass.step_m.y), 1, MOST_TAPS));
    float stride_m = reach_m / taps, eye_m = terrain(at);
    vec2 stride = in_samples(stride_m * args.toward);
    for (float i = 1; i <= taps; i++)
        tangent = max(tangent, (terrain_between(at, i * stride) - eye_m) / i);
    return tangent / stride_m;
}

// How far the horizon rises per metre, toward the sight.
float horizon_tangent(ivec2 at)
{
    course = Course(args.axis, args.backward, args.shear, args.slot);
    vec2 place = vec2(at);
    if (args.near_m > 0)
        place *= vec2(args.grid - 1) / vec2(pass.grid - 1);
    place = args.axis == 0 ? place : place.yx;
    float along = args.backward ? step_count() - 1 - place.x : place.x;

    // One call serves both cases, since a software device pays for either side of a branch.
    bool finer = args.near_m > 0;
    int step = int(floor(along - args.near_m / args.run_m));
    float further = along - step, across = place.y - further * args.shear / 65536;
    float far = swept_tangent(max(step, 0), across, further, terrain(at));
    if (!finer)
        return far;
    float near = nearby_tangent(at);
    return step >= 0 && across >= 0 && across <= line_count() - 2 ? max(near, far) : near;
}
