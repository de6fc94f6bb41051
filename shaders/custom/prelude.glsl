// What a user's kernel is given, after the shared GLSL. Its inputs have numbers here; their names
// come later, on the lines that declare them, so that a bad name is reported there.

ARGS { float radius_m; } tarn_args;

vec2 position, spacing_m, world_m;
float sea_level_m;

ivec2 tarn_at;
int tarn_rounds;

void tarn_begin(ivec2 at)
{
    tarn_at = at;
    tarn_rounds = 30000;
    position = position_m(at);
    spacing_m = pass.step_m;
    world_m = pass.world_m;
    sea_level_m = pass.sea_level_m;
}

// Every loop asks this first, so that one that is half typed still ends.
bool tarn_round()
{
    return tarn_rounds-- > 0;
}

float tarn_finite(float value)
{
    return (floatBitsToUint(value) & 0x7f800000u) == 0x7f800000u ? 0 : value;
}

vec4 tarn_finite(vec4 v)
{
    return vec4(tarn_finite(v.x), tarn_finite(v.y), tarn_finite(v.z), tarn_finite(v.w));
}

// Reads stay within the declared radius whatever the code asks for, or tiles would differ.
vec2 tarn_offset(vec2 offset_m)
{
    offset_m = vec2(tarn_finite(offset_m.x), tarn_finite(offset_m.y));
    vec2 most = vec2(pass.grid);
    return clamp(in_samples(clamp(offset_m, -tarn_args.radius_m, tarn_args.radius_m)), -most, most);
}

ivec2 tarn_neighbour(ivec2 steps)
{
    ivec2 most = max(ivec2(min(tarn_args.radius_m / pass.step_m, vec2(pass.grid))), 1);
    return tarn_at + ivec2(1, -1) * clamp(steps, -most, most);
}

vec4 as_colour(float grey) { return vec4(vec3(grey), 1); }
vec4 as_colour(vec3 colour) { return vec4(colour, 1); }
vec4 as_colour(vec4 colour) { return colour; }

#define TARN_FIELD(slot, id) INPUT(slot, id) BILINEAR(id) GRADIENT(id)
#define TARN_COLOUR(slot, id) \
    COLOUR_INPUT(slot, id) \
    BILINEAR(id##_r) BILINEAR(id##_g) BILINEAR(id##_b) BILINEAR(id##_a) \
    vec4 id##_between(ivec2 at, vec2 offset) \
    { \
        return vec4(id##_r_between(at, offset), id##_g_between(at, offset), \
                    id##_b_between(at, offset), id##_a_between(at, offset)); \
    }
