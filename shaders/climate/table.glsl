// Places in a biome table, and how variance maps hold them.

const int SIDE = 128;
const float COLDEST_C = -24, HOTTEST_C = 40;

// In cells, with their middles at whole numbers.
vec2 place_in_table(float temperature_c, float humidity)
{
    vec2 share = vec2((temperature_c - COLDEST_C) / (HOTTEST_C - COLDEST_C), humidity);
    return clamp(share * SIDE - 0.5, 0, SIDE - 1);
}

// Two or three numbers from 0 to 1 in one whole number, which a float holds exactly.
float pack_pair(vec2 pair)
{
    return dot(round(clamp(pair, 0, 1) * 4095), vec2(1, 4096));
}

vec2 unpack_pair(float word)
{
    return vec2(int(word) & 4095, int(word) >> 12) / 4095;
}

float pack_triple(vec3 triple)
{
    return dot(round(clamp(triple, 0, 1) * 254), vec3(1, 256, 65536));
}

vec3 unpack_triple(float word)
{
    return vec3(int(word) & 255, int(word) >> 8 & 255, int(word) >> 16) / 254;
}

const float WIDEST = SIDE / 2; // of deviations
