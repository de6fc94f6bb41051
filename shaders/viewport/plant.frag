uniform sampler2D skin;
in vec3 from_eye, albedo, sunlit, skylit, haze;
in vec2 uv;
in float unmapped;
out vec4 result;

void main()
{
    vec3 colour = albedo;
#ifdef TEXTURED
    vec4 texel = texture(skin, uv);
    if (texel.a < 0.36) // under a half, since mipmaps thin the leaves out
        discard;
    colour *= texel.rgb;
#else
    vec3 point = eye + from_eye;
    colour *= 0.8 + 0.18 * texture(grain, (point.xy + vec2(0.9, -0.6) * point.z) / 50.0).x
#ifndef THRIFTY
              + 0.14 * texture(grain, (point.yx + vec2(0.7, -0.8) * point.z) / 7.0).y - 0.07
#endif
        ;
#endif
    float open = past_instances(eye + from_eye + sun * (2.5 * shadow_texel.x + 0.05), unmapped);
    result = look == COLOUR ? vec4(colour, 1.0) : on_screen(linear(colour) * (sunlit * mix(0.12, 1.0, open) + skylit) + haze);
}
