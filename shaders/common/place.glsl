// For nodes that are placed in the world by a centre and a direction.

// Metres to the right of a bearing, and along it.
vec2 turned(vec2 offset_m, float angle_deg)
{
    vec2 along = bearing(angle_deg);
    return vec2(dot(offset_m, vec2(along.y, -along.x)), dot(offset_m, along));
}

// As smoothstep, but defined for any two ends: 0 at from and 1 at to.
float ease(float from, float to, float x)
{
    float t = from != to ? saturate((x - from) / (to - from)) : step(from, x);
    return t * t * (3 - 2 * t);
}
