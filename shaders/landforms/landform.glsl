// What the landforms' kernels share. They work in units of their own size, so that moving or
// scaling one keeps its shape.
#include "common/blend.glsl"
#include "common/noise.glsl"
#include "common/place.glsl"

float swell(vec2 point, uint seed)
{
    seed = scramble(seed);
    return gradient_noise(NEXT_OCTAVE * point + unit_pair(seed), vec2(0), seed).x;
}

// A smooth displacement. Unlike fractal_pair it never fades, so outlines hold still at any size.
vec2 wander(vec2 point, uint seed)
{
    return vec2(swell(point, seed + 11u), swell(point, seed + 12u)) +
           0.4 * vec2(swell(2.3 * point, seed + 13u), swell(2.3 * point, seed + 14u));
}

// Fractal noise in units of unit_m, with features 1 / frequency apart.
float detail(vec2 point, float unit_m, float frequency, int octaves, uint seed)
{
    return fractal(point * unit_m, unit_m / frequency, octaves, seed);
}

// The cosine and sine of stripes, about a unit apart, that vary along `across`. Each lattice site
// sends out a plane wave, so the direction can change without shearing the pattern (phasor noise,
// Tricard and others 2019).
vec2 stripes(vec2 point, vec2 across, uint seed)
{
    vec2 whole = floor(point), t = point - whole, sum = vec2(0);
    float total = 0;
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        vec2 from = t - vec2(step) - 0.25 - 0.5 * unit_pair(hash(ivec2(whole) + step, seed));
        float weight = max(1 - dot(from, from) / 1.5625, 0);
        weight *= weight * weight;
        float phase = 2 * PI * (fract(0.85 * dot(from, across) + 0.5) - 0.5);
        sum += weight * vec2(cos(phase), sin(phase));
        total += weight;
    }
    return sum / max(length(sum), 0.45 * total);
}

// Spurs and gullies that run down a slope, each octave branching off the walls of the last (after
// Johansen's erosion filter). The slope and the result are in the same units as the point; bite is
// the walls' steepness as a share of the slope's. Level ground is left as it is.
float spurs(vec2 point, float unit_m, vec2 slope, float spacing, float bite, uint seed)
{
    float steepness = length(slope), sum = 0, open = 1;
    float wall = bite * steepness;
    for (int i = 0; i < 9 && wall > 0 && octave_fade(spacing * unit_m) > 0; i++) {
        vec2 across = vec2(-slope.y, slope.x) / max(length(slope), 1e-12);
        seed = scramble(seed + 1u);
        vec2 wave = stripes(point / spacing + unit_pair(seed), across, seed);
        // From a cosine to a triangle wave: straight walls that meet in creases.
        float rise = sign(wave.x) * (1 - sqrt(max(1 - 0.99 * abs(wave.x), 0)));
        sum += open * wall * 0.3 * spacing * rise * octave_fade(spacing * unit_m);
        slope -= open * wall * clamp(3 * wave.y, -1, 1) * across;
        open = lerp(open, 1, 0.45) * (0.25 + 0.75 * ease(0, 0.7, abs(wave.y)));
        spacing *= 0.5;
        wall *= 0.88;
    }
    return sum;
}

// Rounded side valleys, for slopes under deep soil.
float dales(vec2 point, float unit_m, vec2 slope, float spacing, float bite, uint seed)
{
    float sum = 0, wall = bite * dot(slope, slope) / (0.3 + length(slope));
    for (int i = 0; i < 3; i++, spacing *= 0.45, wall *= 0.55) {
        vec2 across = vec2(-slope.y, slope.x) / max(length(slope), 1e-12);
        seed = scramble(seed + 1u);
        vec2 wave = stripes(point / spacing + unit_pair(seed), across, seed);
        float hollow = 0.5 - 0.5 * wave.x;
        sum += wall * 0.35 * spacing * (0.375 - hollow * hollow) * octave_fade(spacing * unit_m);
        slope -= wall * hollow * wave.y * across;
    }
    return sum;
}

// Declares form_slope(point, span): the gradient of form across a span. A wide span turns it
// gradually over a crest, where spurs would otherwise tear.
#define SLOPE_OF(form) \
    vec2 form##_slope(vec2 point, float span) \
    { \
        vec2 sum = vec2(0), toward = vec2(0.8, 0.6); \
        for (int i = 0; i < 4; i++, toward = vec2(-toward.y, toward.x)) \
            sum += toward * form(point + 0.5 * span * toward); \
        return sum / span; \
    }
