// A built-in plant or rock. There are many, and most are small, so they are lit at their corners.

uniform mat4 to_clip;
uniform float cell_m;
uniform vec3 plant; // its height, how much it bends, and 1 for a herb
#ifdef TEXTURED
out vec3 from_eye, albedo, sunlit, skylit, haze;
out vec2 uv;
out float unmapped; // how much sun its neighbours let through, where no shadow map says
#else // blades and far trees, whose triangles are a few pixels each
vec3 from_eye, albedo, sunlit, skylit, haze;
vec2 uv;
float unmapped;
out vec3 finished;
#endif

// Gusts cross the land from the west, and each plant shivers in its own time.
vec2 wind(vec2 foot_m)
{
    const float RATE = 6.2831853 / 3600.0; // the clock starts over every hour
    float gust = sin(0.21 * foot_m.x + 1.5 * sin(0.083 * foot_m.y) - 900.0 * RATE * time_s);
    float shiver = sin(40.0 * tint.w + 2.0 * (corner.x + corner.y) +
                       (plant.z > 0.0 ? 2400.0 : 1100.0) * RATE * time_s);
    return vec2(0.45 + 0.45 * gust + 0.2 * shiver, 0.15 * gust - 0.25 * shiver);
}

void main()
{
    vec3 foot = eye + offset.xyz, own = turned(corner * scale.xyz);
    float up = max(corner.z, 0.0) / plant.x;
    vec2 bent = wind(foot.xy) * plant.y * up;
    own += vec3(bent, -0.5 * dot(bent, bent)) * up * plant.x * scale.z;
    if (plant.z > 0.0) { // a coarse preview must neither bury a herb nor leave it in the air
        float gap_m = ground_m(place_of(foot.xy + own.xy)) - foot.z;
        own.z += abs(gap_m) < cell_m + 1.0 ? gap_m : 0.0;
    }
    from_eye = offset.xyz + own;
    gl_Position = to_clip * vec4(from_eye, 1.0);
    uv = corner_uv;

    vec3 point = eye + from_eye, normal = normalize(turned(corner_normal / scale.xyz));
    vec2 lit = has.y > 0.0 ? terrain_light(point, max(own.z, 0.0)) : vec2(1.0);
    float crowded =
        canopy_at(place_of(point.xy)).a * max(1.0 - own.z / max(1.6 * canopy_m.x, 0.01), 0.0);
    unmapped = 1.0 - crowded;
    lit.y *= (0.78 + 0.22 * normal.z) * (1.0 - 0.4 * crowded);
    // Light wraps round a crown, and shines through its leaves.
    float leafy = plant.y > 0.0 ? 1.0 : 0.0, behind = max(dot(normalize(from_eye), sun), 0.0);
    float facing = max(dot(normal, sun) + 0.35 * leafy, 0.0) / (1.0 + 0.35 * leafy) +
                   0.4 * leafy * behind * behind * behind;
    vec3 clear = clearness(point);
    albedo =
        look == CLAY || look == CONTOURS ? vec3(0.7, 0.68, 0.66) : corner_colour.rgb * tint.rgb;
    sunlit = clear * sunlight() * facing * lit.x;
    skylit =
        clear * (daylight(normal, vec2(0.0, lit.y)) + 0.09 * sunlight() * max(sun.z, 0.0) * lit.x);
    haze = (1.0 - clear) * haze_colour(normalize(from_eye));
#ifndef TEXTURED
    vec3 outside = point + normal * 2.0 * shadow_texel.x;
    finished = lit_plant(0.89 * albedo, outside, sunlit, skylit, haze, unmapped).rgb;
#endif
}
