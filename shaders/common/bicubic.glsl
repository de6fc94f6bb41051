// Declares name_cubic(at, offset): Catmull and Rom's spline at a fractional offset from a sample.
// It reads up to two samples beyond the offset, and never leaves the range of the nearest four, so
// a mask stays between 0 and 1.
#define BICUBIC(name) \
    float name##_cubic(ivec2 at, vec2 offset) \
    { \
        vec2 whole = floor(offset), t = offset - whole; \
        at += ivec2(whole); \
        vec4 across = spline_weights(t.x), down = spline_weights(t.y); \
        float middle = name(at), sum = 0, least = 0, most = 0; \
        for (int y = 0; y < 4; y++) { \
            ivec2 first = at + ivec2(0, y - 1); \
            vec4 row = vec4(name(first - ivec2(1, 0)), name(first), name(first + ivec2(1, 0)), \
                            name(first + ivec2(2, 0))) - middle; \
            sum += down[y] * dot(across, row); \
            if (y == 1 || y == 2) { \
                least = min(least, min(row.y, row.z)); \
                most = max(most, max(row.y, row.z)); \
            } \
        } \
        return middle + clamp(sum, least, most); \
    }

vec4 spline_weights(float t)
{
    float s = 1 - t;
    return vec4(-0.5 * t * s * s, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5),
                -0.5 * s * t * t);
}
