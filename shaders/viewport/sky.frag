// All that is not terrain: the sky, and the sea or the plain that the world stands on.

uniform mat3 lens;
in vec2 screen;
out vec4 result;

// Beyond the world's edge the bed goes on from its depth there, and falls away unevenly. So shallows
// end as a shelf would, and not in a square.
vec3 open_sea(vec3 point, float gap)
{
    const float SHELF = 0.4, DEEP_M = 1000.0;
    bool shelf = gap < SHELF && has.x < 2.0 && (look == NATURAL || look == CLAY);
    float depth_m = DEEP_M;
    vec3 bed = vec3(0.0);
    for (int once = 0; once < int(shelf); once++) { // a loop, which software skips
        vec2 at = NEXT * point.xy / span_m();
        vec3 uneven = 0.7 * textureLod(grain, at / 40.0, 0.0).xyz +
                      0.3 * textureLod(grain, NEXT * at / 11.0, 0.0).xyz;
        vec2 place = clamp(place_of(point.xy) + 1.5 * gap * (uneven.yz - 0.5), 0.0, 1.0);
        float fall_m = (30.0 + 400.0 * uneven.x * uneven.x + 0.4 * (range_m.y - range_m.x)) * gap /
                       (1.0 - gap / SHELF);
        float own_m = abs(sea_level_m - between_samples(heights, place));
        depth_m = min(length(vec2(own_m, fall_m)) + 0.3 * fall_m, DEEP_M);
        bed = bed_at_edge(place);
    }
    return under_water(bed, depth_m, point, vec2(0.0), 1.0);
}

void main()
{
    vec3 direction = normalize(lens * vec3(screen, 1.0));
    vec3 point = eye + direction * max(eye.z - floor_m(), 0.0) / max(-direction.z, 1e-4);
    float gap = length(max(abs(point.xy - world_m / 2.0) - world_m / 2.0, 0.0)) / span_m();
    vec3 colour;
    if (has_sea()) {
        colour = open_sea(point, gap);
    } else {
        colour = vec3(0.022, 0.026, 0.030) * (skylight() + sunlight() * max(sun.z, 0.0)) *
                 (1.0 - 0.75 * exp(-18.0 * gap));
    }
    if (direction.z < 0.0)
        colour = through_air(colour, point);
    else
        colour =
            sky_colour(direction) + sunlight() * smoothstep(0.99985, 0.99995, dot(direction, sun));
    result = on_screen(colour);
}
