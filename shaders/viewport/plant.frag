out vec4 result;

#ifdef TEXTURED
uniform sampler2D skin;
in vec3 from_eye, albedo, sunlit, skylit, haze;
in vec2 uv;
in float unmapped;

void main()
{
    vec4 texel = texture(skin, uv);
    if (texel.a < 0.36) // under a half, since mipmaps thin the leaves out
        discard;
    result = lit_plant(albedo * texel.rgb, eye + from_eye, sunlit, skylit, haze, unmapped);
}
#else
in vec3 finished;

void main()
{
    result = vec4(finished, 1.0);
}
#endif
