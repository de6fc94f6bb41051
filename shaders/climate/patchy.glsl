// Noise within about -1 and 1 that keeps much of its strength in its small features, as the edges
// of woods and snowfields do.
float patchy(vec2 point_m, float feature_m, int octaves, uint seed)
{
    return octave_sum(point_m, feature_m, octaves, seed, 0.7, 2.3, 0.78);
}
