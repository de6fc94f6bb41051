// Noise within about -1 and 1 that keeps much of its strength in its small features, as the edges
// of woods and snowfields do.
float patchy(vec2 point_m, float feature_m, int octaves, uint seed)
{
    vec2 point = point_m / feature_m + 0.37;
    float sum = 0, amplitude = 0.7;
    for (int i = 0; i < octaves && octave_fade(feature_m) > 0; i++) {
        point = NEXT_OCTAVE * point;
        seed = scramble(seed + 1u);
        sum += amplitude * octave_fade(feature_m) * gradient_noise(point, vec2(0), seed).x;
        point = 2.3 * point + 0.31;
        feature_m /= 2.3;
        amplitude *= 0.78;
    }
    return sum;
}
