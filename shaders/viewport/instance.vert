uniform mat4 to_clip;
uniform float cell_m; // of the terrain; 0 when drawing shadows
out vec3 from_eye, facing, srgb;
out vec2 uv;
out float above_m;

void main()
{
    from_eye = offset.xyz + turned(corner * scale.xyz);
    facing = normalize(turned(corner_normal / scale.xyz));
    srgb = corner_colour.rgb * tint.rgb;
    uv = corner_uv;
    above_m = offset.w > 0.0 ? corner.z * scale.z : LAID;
    // A coarse terrain would cover a road that is cut into it. Drawn a little nearer along the line
    // of sight, it shows, and in the same place.
    float nearer = cell_m > 0.0 ? 0.003 + min(cell_m / length(from_eye), 0.04) : 0.0;
    gl_Position = to_clip * vec4(from_eye * (1.0 - nearer), 1.0);
}
