// The gradient east and north, and how hollow the ground is, for each sample.

uniform vec2 step_m;
out vec4 result;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy), low = max(at - 1, 0);
    ivec2 high = min(at + 1, textureSize(heights, 0) - 1);
    vec4 around = vec4(texelFetch(heights, ivec2(high.x, at.y), 0).x,
                       texelFetch(heights, ivec2(low.x, at.y), 0).x,
                       texelFetch(heights, ivec2(at.x, low.y), 0).x,
                       texelFetch(heights, ivec2(at.x, high.y), 0).x) -
                  texelFetch(heights, at, 0).x;
    vec2 gradient = (around.xz - around.yw) / (vec2(high - low) * step_m);
    result =
        clamp(vec4(gradient, dot(around, vec4(1.0)) / (step_m.x + step_m.y), 0.0), -1000.0, 1000.0);
}
