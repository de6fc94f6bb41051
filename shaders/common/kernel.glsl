// What every kernel starts with. Samples are named by their index in the whole grid, whatever
// tile is being computed; row 0 is north.

layout(local_size_x = 32, local_size_y = 8) in;

layout(binding = 0, std140) uniform Pass {
    ivec4 rect; // what this dispatch computes: x, y, width, height
    ivec2 grid;
    vec2 step_m;
    vec2 world_m;
    float sea_level_m;
    ivec4 views[16]; // for each image, its first sample's index and its last texel
} pass;

#define TEXEL(slot, at) clamp((at) - pass.views[slot].xy, ivec2(0), pass.views[slot].zw)

// Each declares name(at) to read, with the edge repeated, or put_name(at, value) to write.
#define INPUT(slot, name) \
    layout(binding = 2 + slot, r32f) uniform readonly image2D name##_image; \
    float name(ivec2 at) { return imageLoad(name##_image, TEXEL(slot, at)).x; }
#define INT_INPUT(slot, name) \
    layout(binding = 2 + slot, r32i) uniform readonly iimage2D name##_image; \
    int name(ivec2 at) { return imageLoad(name##_image, TEXEL(slot, at)).x; }
#define OUTPUT(slot, name) \
    layout(binding = 2 + slot, r32f) uniform writeonly image2D name##_image; \
    void put_##name(ivec2 at, float value) \
    { imageStore(name##_image, at - pass.views[slot].xy, vec4(value)); }
#define INT_OUTPUT(slot, name) \
    layout(binding = 2 + slot, r32i) uniform writeonly iimage2D name##_image; \
    void put_##name(ivec2 at, int value) \
    { imageStore(name##_image, at - pass.views[slot].xy, ivec4(value)); }

// A colour takes four slots.
#define COLOUR_INPUT(slot, name) \
    INPUT(slot, name##_r) INPUT(slot + 1, name##_g) INPUT(slot + 2, name##_b) \
    INPUT(slot + 3, name##_a) \
    vec4 name(ivec2 at) { return vec4(name##_r(at), name##_g(at), name##_b(at), name##_a(at)); }
#define COLOUR_OUTPUT(slot, name) \
    OUTPUT(slot, name##_r) OUTPUT(slot + 1, name##_g) OUTPUT(slot + 2, name##_b) \
    OUTPUT(slot + 3, name##_a) \
    void put_##name(ivec2 at, vec4 value) \
    { \
        put_##name##_r(at, value.r); put_##name##_g(at, value.g); \
        put_##name##_b(at, value.b); put_##name##_a(at, value.a); \
    }

#define BUFFER(slot, type, name) \
    layout(binding = 18 + slot, std430) buffer name##_block { type name[]; };

#define ARGS layout(push_constant, std430) uniform Args

// Declares name_between(at, offset): bilinear, at a fractional offset from a sample. The offset
// stays apart from the index, so precision does not fall with the grid's size.
#define BILINEAR(name) \
    float name##_between(ivec2 at, vec2 offset) \
    { \
        vec2 whole = floor(offset), t = offset - whole; \
        at += ivec2(whole); \
        return mix(mix(name(at), name(at + ivec2(1, 0)), t.x), \
                   mix(name(at + ivec2(0, 1)), name(at + ivec2(1, 1)), t.x), t.y); \
    }

// Declares name_gradient(at): the rise per metre east and north, by Horn's method (1981).
#define GRADIENT(name) \
    vec2 name##_gradient(ivec2 at) \
    { \
        float middle = name(at); \
        float nw = name(at + ivec2(-1, -1)) - middle, ne = name(at + ivec2(1, -1)) - middle; \
        float sw = name(at + ivec2(-1, 1)) - middle, se = name(at + ivec2(1, 1)) - middle; \
        float east = name(at + ivec2(1, 0)) - name(at + ivec2(-1, 0)); \
        float north = name(at + ivec2(0, -1)) - name(at + ivec2(0, 1)); \
        vec2 span = vec2(min(at + 1, pass.grid - 1) - max(at - 1, 0)); \
        return vec2(ne + se - nw - sw + 2 * east, nw + ne - sw - se + 2 * north) / \
               (4 * span * pass.step_m); \
    }

const float PI = 3.14159265;

// East and north of the south-west corner.
vec2 position_m(ivec2 at)
{
    return vec2(at.x, pass.grid.y - 1 - at.y) * pass.step_m;
}

// Turns metres east and north into samples.
vec2 in_samples(vec2 offset_m)
{
    return vec2(offset_m.x, -offset_m.y) / pass.step_m;
}

bool is_in_grid(ivec2 at)
{
    return all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, pass.grid));
}

bool is_on_edge(ivec2 at)
{
    return any(equal(at, ivec2(0))) || any(equal(at, pass.grid - 1));
}

float saturate(float x)
{
    return clamp(x, 0.0, 1.0);
}

// Unlike mix, exactly a at 0 and exactly b at 1.
float lerp(float a, float b, float t)
{
    return a * (1 - t) + b * t;
}

// The unit vector of a compass bearing.
vec2 bearing(float degrees_from_north)
{
    float angle = radians(mod(degrees_from_north + 180, 360) - 180);
    return vec2(sin(angle), cos(angle));
}

// The built-in atan may be 4096 units in the last place off.
float atan_exact(float x)
{
    float t = abs(x) > 1 ? 1 / abs(x) : abs(x);
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    float s = t * t;
    float angle = 4 * t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s / 9))));
    return sign(x) * (abs(x) > 1 ? PI / 2 - angle : angle);
}

// The kernel's own code: it is called once for each sample of the rectangle.
void compute(ivec2 at);

void main()
{
    ivec2 offset = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(offset, pass.rect.zw)))
        compute(pass.rect.xy + offset);
}
