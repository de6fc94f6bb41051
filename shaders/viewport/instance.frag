uniform sampler2D skin;
uniform float cut_out;
in vec3 from_eye, facing, srgb;
in vec2 uv;
in float above_m;
out vec4 result;

void main()
{
    vec3 colour = srgb;
#ifdef TEXTURED
    vec4 texel = texture(skin, uv);
    if (texel.a < 0.4 * cut_out)
        discard;
    colour *= texel.rgb;
#endif
#ifdef SHADOWED
    vec3 point = eye + from_eye, normal = normalize(gl_FrontFacing ? facing : -facing);
    float height_m = point.z - max(ground_m(place_of(point.xy)), has_sea() ? sea_level_m : -1e9);
    // It is drawn nearer than it is, which must not lay bare its foundations or a road's skirts.
    if (height_m < -0.03 - 0.002 * length(from_eye) && (above_m < 0.9 * LAID || normal.z < 0.7))
        discard;
    vec2 lit = has.y > 0.0 ? terrain_light(point, max(height_m, 0.0)) : vec2(1.0);
    lit.x *= past_instances(point + (normal + 0.5 * sun) * (1.2 * shadow_texel.x + 0.01), 1.0);
    // A wall sees half the sky, and less at its foot. The ground lights the rest.
    float foot = 1.0 - 0.4 * exp(-abs(above_m) / 1.5) * (1.0 - max(normal.z, 0.0));
    lit.y *= 0.66 + 0.34 * normal.z;
    vec3 ground =
        vec3(0.10, 0.095, 0.07) * (1.0 - normal.z) * (sunlight() * max(sun.z, 0.0) + skylight());
    vec3 albedo = look == NATURAL ? linear(colour) : vec3(0.46, 0.43, 0.40);
#ifndef TEXTURED
    float weathering = texture(grain, (point.xy + vec2(0.9, -0.6) * point.z) / 190.0).x;
    albedo *= 0.86 + 0.28 * weathering;
#endif
    result = look == COLOUR
                 ? vec4(colour, 1.0)
                 : on_screen(through_air(albedo * foot * (daylight(normal, lit) + ground), point));
#else
    result = vec4(1.0); // only the depth counts
#endif
}
