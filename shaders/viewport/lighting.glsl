// Shared, so that the terrain and what stands on it are lit alike.

uniform sampler2D paint, light, canopy;
uniform vec2 canopy_m; // the radius of a usual tree, or 0; and how far off the last is drawn

// Samples lie on the world's edges, and texels' centres half a texel inside.
vec4 look_up(sampler2D picture, vec2 place)
{
    vec2 size = vec2(textureSize(picture, 0));
    vec2 at = (place * (size - 1.0) + 0.5) / size;
#ifdef FRAGMENT
    return texture(picture, at, -0.6);
#else
    return textureLod(picture, at, 0.0);
#endif
}

// Its sRGB colour times how much of the ground it covers, and that cover.
vec4 canopy_at(vec2 place)
{
    return canopy_m.x > 0.0 ? look_up(canopy, place) : vec4(0.0);
}

// The terrain's shadows are known on the ground alone. What stands high in a shaded place is lit if
// the ray through it ends on lit ground.
vec2 terrain_light(vec3 point, float height_m)
{
    vec2 place = place_of(point.xy), lit = look_up(light, place).xy;
    vec2 behind = place_of(point.xy - sun.xy * height_m / max(sun.z, 0.1));
    return vec2(max(lit.x, look_up(light, behind).x), mix(lit.y, 1.0, min(height_m / 200.0, 1.0)));
}

vec3 linear(vec3 srgb)
{
    return srgb * (srgb * (0.3 * srgb + 0.69) + 0.01);
}

// lit is how much of the sun shows, and how much of the sky.
vec3 daylight(vec3 normal, vec2 lit)
{
    vec3 bounce = 0.10 * sunlight() * max(sun.z, 0.0) * (1.15 - lit.y);
    return sunlight() * max(dot(normal, sun), 0.0) * lit.x +
           skylight() * lit.y * (0.55 + 0.45 * lit.y) + bounce;
}

const vec3 CLAY_COLOUR = vec3(0.36, 0.33, 0.30), SAND_COLOUR = vec3(0.42, 0.36, 0.24);

// The sea's bed, level and in the sun, as it is drawn on both sides of the world's edge.
vec3 bed_at_edge(vec2 place)
{
    vec4 painted = has.x > 0.0 ? textureLod(paint, place, 2.0) : vec4(0.0);
    return (look == CLAY ? CLAY_COLOUR : mix(SAND_COLOUR, linear(painted.rgb), painted.a)) *
           daylight(vec3(0.0, 0.0, 1.0), vec2(1.0));
}

#ifdef SHADOWED
uniform highp sampler2DShadow shadows;
uniform mat4 to_shadows;
uniform vec2 shadow_texel; // in metres, and as a share of the map; 0 if there is none

// How much of the sun the instances let through; beyond, where the map does not reach.
float past_instances(vec3 point, float beyond)
{
    vec3 at = (to_shadows * vec4(point, 1.0)).xyz;
    float inside = clamp(12.0 * (1.0 - max(abs(at.x), abs(at.y))), 0.0, 1.0) * sign(shadow_texel.y);
    at = min(0.5 * at + 0.5, 0.99999);
#if defined(THRIFTY) || !defined(FRAGMENT)
    float open = textureLod(shadows, at, 0.0);
#else
    vec3 a = vec3(0.9, 0.35, 0.0) * shadow_texel.y, b = vec3(-a.y, a.x, 0.0);
    float open = (texture(shadows, at + a) + texture(shadows, at - a) +
                  texture(shadows, at + b) + texture(shadows, at - b)) / 4.0;
#endif
    return mix(beyond, open, inside);
}

vec4 lit_plant(vec3 srgb, vec3 point, vec3 sunlit, vec3 skylit, vec3 haze, float unmapped)
{
    float open = past_instances(point + sun * (2.5 * shadow_texel.x + 0.05), unmapped);
    return look == COLOUR
               ? vec4(srgb, 1.0)
               : on_screen(linear(srgb) * (sunlit * mix(0.12, 1.0, open) + skylit) + haze);
}
#endif
