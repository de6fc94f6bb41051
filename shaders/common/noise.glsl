// Lattice noise from integer hashes, so that it is the same on every device. Each basis returns
// (value, d/dx, d/dy), with values within about -1 and 1. A period of 0 means no repeat.

uint scramble(uint h)
{
    h = (h ^ (h >> 16)) * 0x7feb352du;
    h = (h ^ (h >> 15)) * 0x846ca68bu;
    return h ^ (h >> 16);
}

uint hash(ivec2 cell, uint seed)
{
    return scramble(uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + seed);
}

float unit_float(uint h)
{
    return float(h >> 8) / 16777216.0;
}

vec2 unit_pair(uint h)
{
    return vec2(h & 0xffffu, h >> 16) / 65536.0;
}

ivec2 wrapped(ivec2 cell, vec2 period)
{
    return period.x > 0 ? cell - ivec2(floor((vec2(cell) + 0.5) / period) * period) : cell;
}

vec2 lattice_gradient(ivec2 cell, uint seed)
{
    vec2 direction = unit_pair(hash(cell, seed)) - 0.499992;
    return direction * inversesqrt(dot(direction, direction));
}

// Blends four corners' values and slopes with Perlin's quintic.
vec3 blend_corners(vec2 t, vec3 a, vec3 b, vec3 c, vec3 d)
{
    vec2 u = t * t * t * (t * (6 * t - 15) + 10);
    vec2 du = 30 * t * t * (t * (t - 2) + 1);
    vec3 twist = a - b - c + d;
    vec3 blended = a + u.x * (b - a) + u.y * (c - a) + u.x * u.y * twist;
    return blended + vec3(0, du * (vec2(b.x, c.x) - a.x + u.yx * twist.x));
}

vec3 gradient_corner(ivec2 cell, vec2 offset, uint seed)
{
    vec2 slope = lattice_gradient(cell, seed);
    return vec3(dot(slope, offset), slope);
}

const float GRADIENT_GAIN = 1.45;

vec3 gradient_noise(vec2 point, vec2 period, uint seed)
{
    vec2 whole = floor(point), t = point - whole;
    ivec2 low = wrapped(ivec2(whole), period), high = wrapped(ivec2(whole) + 1, period);
    return GRADIENT_GAIN *
           blend_corners(t, gradient_corner(low, t, seed),
                         gradient_corner(ivec2(high.x, low.y), t - vec2(1, 0), seed),
                         gradient_corner(ivec2(low.x, high.y), t - vec2(0, 1), seed),
                         gradient_corner(high, t - 1, seed));
}

vec3 value_corner(ivec2 cell, uint seed)
{
    return vec3(2 * unit_float(hash(cell, seed)) - 1, 0, 0);
}

vec3 value_noise(vec2 point, vec2 period, uint seed)
{
    vec2 whole = floor(point);
    ivec2 low = wrapped(ivec2(whole), period), high = wrapped(ivec2(whole) + 1, period);
    return 0.85 * blend_corners(point - whole, value_corner(low, seed),
                                value_corner(ivec2(high.x, low.y), seed),
                                value_corner(ivec2(low.x, high.y), seed), value_corner(high, seed));
}

// Rows of a triangular lattice, one unit apart and with every other one shifted by half, so that it
// can repeat on a rectangle (Gustavson and McEwan 2022). The period's y must be even.
vec3 simplex_corner(vec2 point, vec2 skewed, vec2 period, uint seed)
{
    vec2 corner = vec2(skewed.x - skewed.y / 2, skewed.y);
    vec2 offset = (point - corner) * vec2(1, 0.8660254);
    vec2 slope = lattice_gradient(wrapped(ivec2(floor(corner + 0.25)), period), seed);
    float fade = max(0.75 - dot(offset, offset), 0), cube = fade * fade * fade;
    float rise = dot(slope, offset);
    return vec3(cube * fade * rise, cube * (fade * slope - 8 * rise * offset));
}

vec3 simplex_noise(vec2 point, vec2 period, uint seed)
{
    vec2 skewed = vec2(point.x + point.y / 2, point.y), whole = floor(skewed), t = skewed - whole;
    vec2 middle = t.x >= t.y ? vec2(1, 0) : vec2(0, 1);
    return 11 * (simplex_corner(point, whole, period, seed) +
                 simplex_corner(point, whole + middle, period, seed) +
                 simplex_corner(point, whole + 1, period, seed));
}

struct Cells {
    vec2 nearest, second; // from the point to the two nearest sites
    uint id;              // the nearest site's hash
};

Cells find_cells(vec2 point, vec2 period, float jitter, uint seed)
{
    vec2 whole = floor(point), t = point - whole;
    Cells cells = Cells(vec2(9), vec2(9), 0u);
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        uint id = hash(wrapped(ivec2(whole) + step, period), seed);
        vec2 to = vec2(step) + 0.5 + jitter * (unit_pair(id) - 0.5) - t;
        if (dot(to, to) < dot(cells.nearest, cells.nearest))
            cells = Cells(to, cells.nearest, id);
        else if (dot(to, to) < dot(cells.second, cells.second))
            cells.second = to;
    }
    return cells;
}

vec3 cellular_noise(vec2 point, vec2 period, uint seed)
{
    vec2 to = find_cells(point, period, 0.9, seed).nearest;
    float away = length(to);
    return 2.1 * vec3(away - 0.42, -to / max(away, 1e-6));
}

const mat2 NEXT_OCTAVE = mat2(0.8, 0.6, -0.6, 0.8); // turned, so that no lattice lines add up

// How much of an octave a grid can carry.
float octave_fade(float wavelength_m)
{
    return saturate(wavelength_m / max(pass.step_m.x, pass.step_m.y) / 1.5 - 1);
}

// Each octave is finer by lacunarity, and weaker by gain.
float octave_sum(vec2 point_m, float feature_m, int octaves, uint seed, float amplitude,
                 float lacunarity, float gain)
{
    vec2 point = point_m / feature_m + 0.37;
    float sum = 0;
    for (int i = 0; i < octaves && octave_fade(feature_m) > 0; i++) {
        point = NEXT_OCTAVE * point;
        seed = scramble(seed + 1u);
        sum += amplitude * octave_fade(feature_m) * gradient_noise(point, vec2(0), seed).x;
        point = lacunarity * point + 0.31;
        feature_m /= lacunarity;
        amplitude *= gain;
    }
    return sum;
}

// Plain fractal noise, within about -1 and 1.
float fractal(vec2 point_m, float feature_m, int octaves, uint seed)
{
    return octave_sum(point_m, feature_m, octaves, seed, 1, 2, 0.5);
}

vec2 fractal_pair(vec2 point_m, float feature_m, int octaves, uint seed)
{
    return vec2(fractal(point_m, feature_m, octaves, seed),
                fractal(point_m + 0.43 * feature_m, feature_m, octaves, seed ^ 0x5bd1e995u));
}
