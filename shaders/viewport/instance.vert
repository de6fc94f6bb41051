uniform mat4 to_clip;
uniform float cell_m; // of the terrain; 0 when drawing shadows
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_normal;
layout(location = 2) in vec2 corner_uv;
layout(location = 3) in vec4 corner_colour;
layout(location = 4) in vec4 offset; // from the eye; w is 1 if it stands on its origin
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 scale;
layout(location = 7) in vec4 tint;
out vec3 from_eye, facing, srgb;
out vec2 uv;
out float above_m;

vec3 turned(vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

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
