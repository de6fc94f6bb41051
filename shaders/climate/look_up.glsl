// Looks a biome table up at a sample's climate, or over the spread of its climates. The kernel
// defines take, which is called for each cell with its share; the shares sum to 1.

#include "params/biome.glsl"
#include "climate/table.glsl"

ARGS { int spread; } args;
INT_INPUT(0, table)
// The outputs of spread.comp, or else temperature, humidity and steepness.
INPUT(1, climate_0)
INPUT(2, climate_1)
INPUT(3, climate_2)
INPUT(4, climate_3)
INPUT(5, climate_4)
INPUT(6, climate_5)
INPUT(7, beach)

void take(ivec2 cell, float share);

vec4 colour_and_trees(ivec2 cell)
{
    return unpackUnorm4x8(uint(table(cell)));
}

ivec2 material_and_scatter(ivec2 cell)
{
    int labels = table(cell + ivec2(0, 2 * SIDE));
    return ivec2(labels & 255, labels >> 8);
}

void take_around(vec2 place, float steep, float share)
{
    place = clamp(place, 0, SIDE - 1);
    ivec2 low = min(ivec2(place), SIDE - 2);
    vec3 t = vec3(place - vec2(low), steep);
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 weights = mix(1 - t, t, bvec3(corner));
        take(low + corner.xy + ivec2(0, SIDE * corner.z),
             share * weights.x * weights.y * weights.z);
    }
}

// Eight places, evenly apart along each axis, with no mean and a covariance of 1.
vec2 tap(int index)
{
    vec2 place = (index & 4) == 0 ? vec2(1, 7) : vec2(5, 3);
    place = (index & 2) == 0 ? place : vec2(place.y, -place.x);
    return ((index & 1) == 0 ? place : -place) / sqrt(21.0);
}

void take_group(float packed_mean, float packed_spread, float steep, float share)
{
    vec2 mean = unpack_pair(packed_mean) * (SIDE - 1);
    vec3 spread = unpack_triple(packed_spread);
    vec2 deviation = spread.xy * spread.xy * WIDEST;
    float correlation = 2 * spread.z - 1;
    vec2 leaning = vec2(correlation, sqrt(max(1 - correlation * correlation, 0)));
    for (int i = 0; i < 8; i++)
        take_around(mean + deviation * vec2(tap(i).x, dot(tap(i), leaning)), steep, share / 8);
}

void look_up(ivec2 at)
{
    if (args.spread == 0) {
        take_around(place_in_table(climate_0(at), climate_1(at)), climate_2(at), 1);
        return;
    }
    vec2 steeps = unpack_pair(climate_4(at));
    for (int i = 0; i < 2; i++)
        take_group(i == 0 ? climate_0(at) : climate_2(at), i == 0 ? climate_1(at) : climate_3(at),
                   steeps[i], i == 0 ? 1 - climate_5(at) : climate_5(at));
}

// The one cell that stands for a sample, for what cannot be mixed.
ivec2 chief_cell(ivec2 at)
{
    vec2 place = place_in_table(climate_0(at), climate_1(at));
    float steep = climate_2(at);
    if (args.spread != 0) {
        bool second = climate_5(at) > 0.5;
        place = unpack_pair(second ? climate_2(at) : climate_0(at)) * (SIDE - 1);
        steep = unpack_pair(climate_4(at))[int(second)];
    }
    return ivec2(place + 0.5) + ivec2(0, steep > 0.5 ? SIDE : 0);
}
