// What the vertex shaders of instances are given.

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_normal;
layout(location = 2) in vec2 corner_uv;
layout(location = 3) in vec4 corner_colour;
layout(location = 4) in vec4 offset; // from the eye; w is 1 if it stands on its origin
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec4 scale;
layout(location = 7) in vec4 tint; // w is any number from 0 to 1

vec3 turned(vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}
