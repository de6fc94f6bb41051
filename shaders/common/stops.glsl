// Curve and gradient parameters. They are macros because GLSL would copy an array argument.

// Declares key_at(x), a monotone cubic through the curve's points.
#define CURVE(key) \
    float key##_at(float x) \
    { \
        vec4 a = params.key[0], b = params.key[1]; \
        for (int i = 2; i < params.key##_count; i++) { \
            vec4 next = params.key[i]; \
            bool beyond = x > b.x; \
            a = beyond ? b : a; \
            b = beyond ? next : b; \
        } \
        float width = max(b.x - a.x, 1e-6), t = saturate((x - a.x) / width); \
        return a.y + (b.y - a.y) * t * t * (3 - 2 * t) + \
               width * t * (1 - t) * (a.z * (1 - t) - b.z * t); \
    }

// Declares key_at(x), the gradient's colour.
#define COLOUR_RAMP(key) \
    vec3 key##_at(float x) \
    { \
        vec3 colour = params.key[0].rgb; \
        for (int i = 1; i < params.key##_count; i++) { \
            float start = params.key[i - 1].w; \
            colour = mix(colour, params.key[i].rgb, \
                         saturate((x - start) / max(params.key[i].w - start, 1e-6))); \
        } \
        return colour; \
    }
