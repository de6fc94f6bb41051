// The materials' detail, as a factor on the colour map whose mean is 1. See docs/materials.md.

#ifdef TEXTURED
#ifdef THRIFTY
const int MOST_MET = 2;
#else
const int MOST_MET = 3;
#endif

uniform highp sampler2DArray weights; // four materials a layer
uniform highp sampler2DArray tones;   // half the ratio to the mean colour; and the height's rank
uniform highp sampler2DArray reliefs; // the slope east and north; the height; and slow noise
uniform int weight_layers;            // 0 if the project has no materials, so that they are guessed
uniform vec4 material_looks[32];      // linear colour, and roughness
uniform vec4 material_tiles[32];      // layer, or -1 for none; size; relief; 1 for large forms

uniform float detail_m;               // the largest pixel that gets any

struct Detail {
    vec3 tone;
    vec3 slope;
    float rank, roughness;
};

// Two copies, shifted by amounts that change from patch to patch, so that no tile repeats its
// neighbour (Quilez, "Texture repetition"). displace.comp bakes the same.
void add_copies(float layer, vec2 at, vec2 dx, vec2 dy, float share, inout vec4 tone,
                out vec2 slope)
{
    float patchy = 9.0 * textureLod(reliefs, vec3(0.0437 * at, layer), 0.0).w;
    float whole = floor(patchy);
    float second = smoothstep(0.35, 0.65, patchy - whole);
    slope = vec2(0.0);
    for (int k = second < 1.0 ? 0 : 1; k < (second > 0.0 ? 2 : 1); k++) {
        vec3 from = vec3(at + (whole + float(k)) * vec2(0.381, 0.617), layer);
        float part = share * (k == 0 ? 1.0 - second : second);
        tone += part * (textureGrad(tones, from, dx, dy) - 0.5);
        slope += part * (textureGrad(reliefs, from, dx, dy).xy - 128.0 / 255.0);
    }
}

// Projected along each axis that the ground faces, so that a cliff is not stretched. It is laid at
// its own size and, for the middle distance, eleven times as large.
Detail detail_of(int material, vec3 point, vec3 dx, vec3 dy, vec3 facing)
{
    vec4 tile = material_tiles[material];
    Detail detail = Detail(vec3(1.0), vec3(0.0), 0.5, material_looks[material].w);
    float pixel_m = sqrt(length(dx) * length(dy));
    int sizes = tile.x < 0.0 || pixel_m > 1.13 * tile.y ? 0 : 2;
    for (int large = pixel_m < tile.y / 10.0 ? 0 : 1; large < sizes; large++) {
        float size_m = tile.y * (large == 0 ? 1.0 : 11.3);
        float shown = fading(0.04, 0.1, pixel_m / size_m);
        bool blurred = large == 1 && tile.w == 0.0 && pixel_m < size_m / 60.0; // no giant blades
        vec4 tone = vec4(0.0);
        vec3 left = facing;
        for (int i = 0; i < 3 && max(left.x, max(left.y, left.z)) > 0.0; i++) {
            vec3 axis = left.z > 0.0 ? vec3(0, 0, 1) : left.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 1, 0);
            mat2x3 plane = mat2x3(vec3(1.0 - axis.x, axis.x, 0.0), vec3(0.0, axis.z, 1.0 - axis.z));
            vec2 slope, across = blurred ? vec2(1.0 / 60.0, 0.0) : dx * plane / size_m;
            add_copies(tile.x, point * plane / size_m, across,
                       blurred ? across.yx : dy * plane / size_m, shown * dot(left, axis), tone,
                       slope);
            detail.slope += plane * slope * (large == 0 ? 1.0 : 0.3 + 0.6 * tile.w);
            left *= 1.0 - axis;
        }
        detail.tone *= 1.0 + tone.rgb * (large == 0 ? 2.0 : 1.3);
        detail.rank = large == 0 ? 0.5 + tone.a
                                 : mix(0.5 + tone.a, detail.rank,
                                       0.7 * fading(0.02, 0.1, pixel_m / tile.y));
    }
    detail.slope *= 128.0 * tile.z / tile.y; // TARN_DETAIL_SLOPES
    return detail;
}

// Puts a material among the strongest, if it is one.
void keep(float weight, int material, inout vec4 best, inout ivec4 which)
{
    if (weight > best.x) {
        best = vec4(weight, best.xyz);
        which = ivec4(material, which.xyz);
    } else if (weight > best.y) {
        best.yzw = vec3(weight, best.yz);
        which.yzw = ivec3(material, which.yz);
    } else if (weight > best.z) {
        best.zw = vec2(weight, best.z);
        which.zw = ivec2(material, which.z);
    } else {
        best.w = max(best.w, weight);
    }
}

void find_strongest(vec2 place, vec3 colour, vec3 normal, out vec4 best, out ivec4 which)
{
    best = vec4(0.0);
    which = ivec4(0);
    vec2 size = vec2(textureSize(weights, 0).xy), at = (place * (size - 1.0) + 0.5) / size;
    // In the order of TarnDetailKind: rock, grass, sand and soil; and then snow.
    float rock = fading(0.66, 0.82, normal.z), snow = smoothstep(0.35, 0.6, colour.b);
    float grass = smoothstep(0.9, 1.1, colour.g / max(colour.r, 1e-4)) *
                  fading(0.6, 0.85, colour.b / max(colour.g, 1e-4));
    float sand = smoothstep(0.2, 0.34, colour.r);
    vec4 guess = vec4(rock, (1.0 - rock) * vec3(grass, (1.0 - grass) * vec2(sand, 1.0 - sand))) *
                 (1.0 - snow);
    for (int layer = 0; layer < max(weight_layers, 1); layer++) {
        vec4 four = weight_layers > 0 ? textureLod(weights, vec3(at, float(layer)), 0.0) : guess;
        for (int c = 0; c < 4; c++)
            keep(four[c], 4 * layer + c, best, which);
    }
    keep(weight_layers > 0 ? 0.0 : snow, 4, best, which);
    // Less the strongest that is left out, so that none ends at an edge.
    best = max(best - best[MOST_MET], 0.0) + vec4(1e-4, 0.0, 0.0, 0.0);
}

// Each material's weight is scaled by a Gumbel variate made of its height's rank. The highest then
// wins just as often as its weight says, so the mix is the same from near and from far.
Detail blend_materials(vec3 point, vec3 normal, vec3 colour, vec3 dx, vec3 dy)
{
    vec4 best;
    ivec4 which;
    find_strongest(place_of(point.xy), colour, normal, best, which);
    vec3 facing =
        max(abs(normal) - 0.72 * max(abs(normal.z), max(abs(normal.x), abs(normal.y))), 0.0);
    facing /= facing.x + facing.y + facing.z;
    int met = 1;
    float relief = 0.0, total = 0.0;
    vec3 plain = vec3(0.0);
    for (int k = 0; k < MOST_MET; k++) {
        met = best[k] > 0.0 ? k + 1 : met;
        total += best[k];
        relief += best[k] * material_tiles[which[k]].z;
        plain += best[k] * material_looks[which[k]].rgb;
    }
    float sharpness = 1.0 + 5.0 * fading(0.1, 1.5, sqrt(length(dx) * length(dy))), sum = 0.0;
    Detail mixed = Detail(vec3(0.0), vec3(0.0), 0.5, 0.0);
    for (int k = 0; k < met; k++, best = best.yzwx, which = which.yzwx) {
        Detail one = detail_of(which.x, point, dx, dy, facing);
        float gumbel = -log(-log(clamp(one.rank, 0.01, 0.99))) - 0.3665;
        float rugged = min(material_tiles[which.x].z * total / max(relief, 1e-9), 1.6);
        float share = exp(sharpness * (log(best.x / total) + 1.3 * rugged * gumbel));
        sum += share;
        mixed.tone += share * one.tone * material_looks[which.x].rgb;
        mixed.slope += share * one.slope;
        mixed.roughness += share * one.roughness;
    }
    return Detail(mixed.tone * total / (sum * plain), mixed.slope / sum, 0.5,
                  mixed.roughness / sum);
}

// GGX, with the reflectance of stone and water.
float gloss(vec3 normal, vec3 to_eye, float roughness)
{
    vec3 between = normalize(to_eye + sun);
    float a = max(roughness * roughness, 0.02), along = max(dot(normal, between), 0.0);
    float spread = along * along * (a * a - 1.0) + 1.0, glancing = max(dot(sun, between), 0.3);
    return 0.04 * a * a / (4.0 * spread * spread * glancing * glancing) *
           max(dot(normal, sun), 0.0) * (1.0 - a);
}
#endif
