// All that is not terrain: the sky, and the sea or the plain that the world stands on.

uniform mat3 lens;
in vec2 screen;
out vec4 result;

void main()
{
    vec3 direction = normalize(lens * vec3(screen, 1.0));
    vec3 point = eye + direction * max(eye.z - floor_m(), 0.0) / max(-direction.z, 1e-4);
    vec3 colour;
    if (has_sea()) {
        colour = under_water(vec3(0.0), 1000.0, point, vec2(0.0), 1.0);
    } else {
        float gap = length(max(abs(point.xy - world_m / 2.0) - world_m / 2.0, 0.0)) / span_m();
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
