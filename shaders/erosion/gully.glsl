// An octave of gullies has one site near each sample of a lattice. Needs common/noise.glsl.

// As in nodes/erosion/gullies_2.c.
struct Octave {
    ivec2 lattice;
    uint seed;
    float depth_m;
};

// In samples of the lattice.
vec2 site_offset(ivec2 site, uint seed)
{
    return 0.7 * (unit_pair(hash(site, seed)) - 0.5);
}

// A site's gully as one float: the way to the next site, its share of the depth at either end, and
// the most that a gully could have there.
float packed_gully(int way, vec3 shares)
{
    ivec3 counts = ivec3(shares * vec3(127, 127, 63) + 0.5);
    return float(way | counts.x << 4 | counts.y << 11 | counts.z << 18);
}

int gully_way(int gully)
{
    return gully & 15;
}

vec3 gully_shares(int gully)
{
    return vec3(ivec3(gully >> 4, gully >> 11, gully >> 18) & 127) / vec3(127, 127, 63);
}

// Gullies fade away on gentle ground and toward the sea.
float presence(float slope, float above_sea_m, float onset_deg, float feature_m)
{
    float gentle = 1 - saturate(slope / tan(radians(onset_deg)));
    return (1 - gentle * gentle) * saturate(above_sea_m / (0.05 * feature_m));
}
