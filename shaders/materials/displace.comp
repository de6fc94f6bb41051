#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// Lays the texture as add_copies in viewport/materials.glsl does, so that the two coincide.

INPUT(0, ground)
OUTPUT(1, result)
OUTPUT(2, hollows)
BUFFER(0, vec4, texels)  // w is the height
BUFFER(1, uint, reliefs) // the last byte is slow noise

ARGS
{
    int side;
    float tile_m, relief_m;
} args;

const int DETAIL_SIDE = 512;

float tiled(vec2 place, bool noise)
{
    int side = noise ? DETAIL_SIDE : args.side;
    vec2 at = fract(place) * side - 0.5, t = fract(at);
    float sum = 0;
    for (int k = 0; k < 4; k++) {
        ivec2 corner = ivec2(k & 1, k >> 1), texel = (ivec2(floor(at)) + corner) & (side - 1);
        vec2 share = mix(1 - t, t, vec2(corner));
        int index = texel.y * side + texel.x;
        sum += share.x * share.y * (noise ? float(reliefs[index] >> 24) / 255 : texels[index].w);
    }
    return sum;
}

void compute(ivec2 at)
{
    vec2 place = position_m(at) / args.tile_m, shift = vec2(0.381, 0.617);
    float patchy = 9 * tiled(0.0437 * place, true), whole = floor(patchy);
    float height =
        mix(tiled(place + whole * shift, false), tiled(place + (whole + 1) * shift, false),
            smoothstep(0.35, 0.65, patchy - whole));
    put_result(at, ground(at) + args.relief_m * height);
    put_hollows(at, saturate(0.5 - 2 * height));
}
