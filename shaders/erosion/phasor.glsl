// Stripes that can turn from place to place (after Tricard et al. 2019): nearby lattice points each
// send out a plane wave, and the waves are blended. Needs common/noise.glsl.

// The cosine and sine of the phase, which grows by wave turns per lattice cell. The result is
// shorter than 1 where the waves disagree, which is where stripes fork.
vec2 phasor(vec2 point, vec2 wave, uint seed)
{
    vec2 whole = floor(point), t = point - whole, sum = vec2(0);
    float total = 0;
    for (int i = 0; i < 16; i++) {
        ivec2 cell = ivec2(i % 4, i / 4) - 1;
        vec2 offset = t - vec2(cell) - unit_pair(hash(ivec2(whole) + cell, seed)) + 0.5;
        float weight = max(1 - dot(offset, offset) / 2.25, 0);
        weight *= weight;
        weight *= weight;
        float angle = 2 * PI * (fract(dot(offset, wave) + 0.5) - 0.5);
        sum += weight * vec2(cos(angle), sin(angle));
        total += weight;
    }
    return sum / total;
}
