// Shared by the viewport's shaders, which build as GLSL 3.30 and as GLSL ES 3.00.

uniform vec3 eye, sun;
uniform vec2 world_m, range_m;
uniform float sea_level_m, look, time_s;
uniform vec4 has; // paint (1 a colour, 2 a heat map), light, water, current
uniform vec4 fine_part; // where the detail lies, in places
uniform sampler2D heights, fine_heights, water, grain;

const float NATURAL = 0.0, CLAY = 1.0, COLOUR = 2.0, CONTOURS = 3.0;
const float LAID = 1e5; // as the height above its origin of a mesh that does not stand on one
const mat2 NEXT = mat2(0.8, 0.6, -0.6, 0.8);

// From 1 down to 0. GLSL leaves a smoothstep with its edges swapped undefined.
float fading(float low, float high, float x)
{
    return 1.0 - smoothstep(low, high, x);
}

// A place runs from 0 to 1 across the world, from its north-west corner.
vec2 place_of(vec2 point_m)
{
    return vec2(point_m.x, world_m.y - point_m.y) / world_m;
}

float between_samples(sampler2D field, vec2 place)
{
    vec2 last = vec2(textureSize(field, 0) - 1), at = clamp(place, 0.0, 1.0) * last;
    vec2 whole = min(floor(at), last - 1.0), t = at - whole;
    ivec2 i = ivec2(whole);
    return mix(mix(texelFetch(field, i, 0).x, texelFetch(field, i + ivec2(1, 0), 0).x, t.x),
               mix(texelFetch(field, i + ivec2(0, 1), 0).x, texelFetch(field, i + 1, 0).x, t.x),
               t.y);
}

vec2 fine_place(vec2 place)
{
    return (place - fine_part.xy) / fine_part.zw;
}

// 1 well inside the detail, falling to 0 at its edge.
float fineness(vec2 place)
{
    vec2 inside = min(fine_place(place), 1.0 - fine_place(place));
    return clamp(25.0 * min(inside.x, inside.y), 0.0, 1.0);
}

float ground_m(vec2 place)
{
#ifdef FINE
    return mix(between_samples(heights, place), between_samples(fine_heights, fine_place(place)),
               fineness(place));
#else
    return between_samples(heights, place);
#endif
}

float span_m()
{
    return max(world_m.x, world_m.y);
}

// A plain at sea level with a few dips in it is no coast.
bool has_sea()
{
    return range_m.x < sea_level_m - 0.015 * (range_m.y - range_m.x);
}

float floor_m()
{
    return has_sea() ? sea_level_m : range_m.x - 0.012 * span_m();
}

// Light is linear. A low sun is dimmer and redder.
vec3 sunlight()
{
    return 3.1 * exp(-vec3(0.045, 0.105, 0.22) / (max(sun.z, 0.0) + 0.07));
}

vec3 skylight()
{
    return vec3(0.36, 0.50, 0.76) * (0.5 + 0.7 * sqrt(max(sun.z, 0.0)));
}

vec3 haze_colour(vec3 direction)
{
    float glow = max(dot(direction, sun), 0.0);
    glow *= glow;
    return vec3(0.20, 0.19, 0.15) + 0.55 * skylight() + 0.16 * glow * glow * sunlight();
}

vec3 sky_colour(vec3 direction)
{
    float low = 1.0 - clamp(direction.z, 0.0, 1.0);
    low *= low;
    return mix(skylight() * vec3(0.25, 0.42, 0.72), haze_colour(direction), low * low * low);
}

// The air is as thick as suits the world's size, and thins with height.
vec3 clearness(vec3 point)
{
    vec3 offset = point - eye;
    float away = length(offset);
    float outside = max(length(eye - vec3(world_m / 2.0, floor_m())) - span_m(), 0.0);
    float thickness = 0.4 + 0.6 * exp(-max(point.z - floor_m(), 0.0) / (0.12 * span_m()));
    return exp(-vec3(0.05, 0.066, 0.098) * thickness * max(away - 0.8 * outside, 0.0) / span_m());
}

vec3 through_air(vec3 colour, vec3 point)
{
    return mix(haze_colour(normalize(point - eye)), colour, clearness(point));
}

// The slope of the ripples. Two copies drift with the current, and each fades while it starts over;
// noise staggers that from place to place, so that nothing pulses.
vec2 ripples(vec2 point_m, vec2 velocity)
{
    vec2 at = point_m / 700.0;
    float phase = fract(time_s / 3.0 + 3.0 * texture(grain, at / 9.0).z);
    float other = fract(phase + 0.5);
    float share = abs(2.0 * phase - 1.0);
    vec2 first = texture(grain, at - velocity * (phase - 0.5) * 0.009).xy - 0.5;
    vec2 second = texture(grain, at - velocity * (other - 0.5) * 0.009 + 0.37).xy - 0.5;
    return 0.16 * mix(first, second, share) / length(vec2(share, 1.0 - share)) +
           0.07 * (texture(grain, at * vec2(0.09, 0.21)).zw - 0.5);
}

// Water over a lit bed.
vec3 under_water(vec3 bed, float depth_m, vec3 point, vec2 velocity, float sunlit)
{
    vec3 normal = normalize(vec3(ripples(point.xy, velocity), 1.0));
    vec3 view = normalize(point - eye), mirrored = reflect(view, normal);
    vec3 body = vec3(0.004, 0.026, 0.046) * (skylight() + sunlight() * max(sun.z, 0.0) * sunlit);
    vec3 colour = mix(body, bed, exp(-depth_m * vec3(0.42, 0.11, 0.085)));
    float glancing = 1.0 - clamp(dot(-view, normal), 0.0, 1.0);
    float glint = pow(max(dot(mirrored, sun), 0.0), 90.0) * sunlit;
    float wet = min(depth_m * 6.0, 1.0);
    return mix(colour, sky_colour(mirrored), wet * (0.04 + 0.7 * pow(glancing, 5.0))) +
           wet * 0.16 * glint * sunlight();
}

vec4 on_screen(vec3 light)
{
    vec3 squared = light * light;
    return vec4(pow(light * inversesqrt(1.0 + 0.8 * squared), vec3(1.0 / 2.2)), 1.0);
}
