// The cross-section of layered rock: each tier is a hollow slope of scree under a cliff. Both x
// and the result run from 0 at the foot to 1 at the rim.
float ledges(float x, int tiers, float cliff_share, uint seed)
{
    float height = 0, total = 0, start = 0;
    for (int i = 0; i < tiers; i++) {
        vec2 chance = unit_pair(hash(ivec2(i, 7), scramble(seed)));
        float end = i == tiers - 1 ? 1 : (i + 0.75 + 0.5 * chance.x) / tiers;
        float t = saturate((x - start) / (end - start)), thickness = 0.5 + chance.y;
        float scree = saturate(t / 0.92);
        height += thickness * lerp(scree * (0.35 + 0.65 * scree), ease(0.87, 1, t), cliff_share);
        total += thickness;
        start = end;
    }
    return x >= 1 ? 1 : height / total; // a GPU's division need not give exactly 1
}
