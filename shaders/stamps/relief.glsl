// Shapes and pictures are heights over a square or a disc from -1 to 1. When one is tilted, its
// base tilts and its heights stay upright.

float shape_height(uint shape, vec2 p)
{
    float r = min(length(p), 1);
    switch (shape) {
    case RAMP: return 0.5 + 0.5 * p.y;
    case STEPS: return min(floor(3 + 3 * p.y) + 1, 6) / 6;
    case RIDGE: return 1 - abs(p.x);
    case PYRAMID: return 1 - max(abs(p.x), abs(p.y));
    case CONE: return 1 - r;
    case DOME: return r < 0.999999 ? sqrt(1 - r * r) : 0;
    case MOUND: return 1 - smoothstep(0, 1, r);
    case RING: return 1 - smoothstep(0, 0.3, abs(r - 0.7));
    case RIPPLES: return (1 - r * r) * (1 - smoothstep(0, 0.5, abs(fract(5 * r) - 0.5)));
    default: return 1;
    }
}

// A picture is its width, its height and its values. Returns the value, and how opaque it is.
vec2 picture_height(uint source, vec2 p)
{
    ivec2 size = ivec2(words[source], words[source + 1]);
    vec2 at = (0.5 + 0.5 * vec2(p.x, -p.y)) * vec2(size - 1), t = fract(at);
    // Catmull-Rom, kept within the four nearest values; beside a gap, bilinear.
    vec2 weights[4] = {t * ((2 - t) * t - 1) / 2, (t * t * (3 * t - 5) + 2) / 2,
                       t * ((4 - 3 * t) * t + 1) / 2, t * t * (t - 1) / 2};
    float cubic = 0, least = FAR, most = -FAR;
    vec2 linear = vec2(0);
    bool whole = true;
    for (int i = 0; i < 16; i++) {
        ivec2 tap = ivec2(i & 3, i >> 2), texel = clamp(ivec2(at) + tap - 1, ivec2(0), size - 1);
        float value = number_at(source + 2 + uint(texel.y * size.x + texel.x));
        if (value < -FAR / 2) {
            whole = false;
            continue;
        }
        cubic += value * weights[tap.x].x * weights[tap.y].y;
        if (tap.x % 3 == 0 || tap.y % 3 == 0)
            continue;
        vec2 share = 1 - abs(vec2(tap - 1) - t);
        linear += vec2(value, 1) * share.x * share.y;
        least = min(least, value);
        most = max(most, value);
    }
    return whole ? vec2(clamp(cubic, least, most), 1)
                 : vec2(linear.x / max(linear.y, 1e-9), linear.y);
}

// The point of the unit circle that is nearest to p, once both are stretched by radii. It steps
// along the ellipse's evolute, which converges in three rounds.
vec2 nearest_on_rim(vec2 p, vec2 radii)
{
    radii /= max(radii.x, radii.y);
    vec2 target = abs(p) * radii, t = normalize(abs(p));
    for (int i = 0; i < 3; i++) {
        vec2 centre = (radii * radii - radii.yx * radii.yx) * t * t * t / radii;
        vec2 toward = target - centre;
        toward *= length(radii * t - centre) / max(length(toward), 1e-12);
        t = normalize(clamp((centre + toward) / radii, 1e-9, 1));
    }
    return mix(t, -t, lessThan(p, vec2(0)));
}

// With side -1 it hangs below its base.
Hit hit_relief(Brush brush, uint shape, vec2 place, float side)
{
    mat2 to = mat2(brush.east.x, brush.north.x, brush.east.y, brush.north.y) / 2;
    if (abs(determinant(to)) < 1e-12)
        return Hit(FAR, 0, 0, 0);
    vec2 p = inverse(to) * (place - vec2(brush.east.w, brush.north.w));
    bool disc = shape >= CYLINDER && shape != RELIEF;
    vec2 within = !disc           ? clamp(p, -1, 1)
                  : length(p) > 1 ? nearest_on_rim(p, vec2(length(to[0]), length(to[1])))
                                  : p;
    float away_m = length(to * (p - within));
    vec2 found = shape == RELIEF ? picture_height(brush.source, within)
                                 : vec2(shape_height(shape, within), 1);
    if (brush.fade > 0) {
        vec2 inward = smoothstep(0, brush.fade, 1 - (disc ? vec2(length(within)) : abs(within)));
        found.y *= disc ? inward.x : inward.x * inward.y;
    }
    return Hit(away_m <= SNAP_M ? 0 : away_m, dot(brush.up, vec4(within / 2, side * found.x, 1)),
               found.x, found.y);
}
