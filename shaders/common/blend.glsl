// The blend modes, in the order of tarn_blend_modes.

// Never above min(a, b), and equal to it once they differ by softness.
float smooth_min(float a, float b, float softness)
{
    float overlap = max(softness - abs(a - b), 0);
    return min(a, b) - overlap * overlap / max(4 * softness, 1e-20);
}

float smooth_max(float a, float b, float softness)
{
    return -smooth_min(-a, -b, softness);
}

float blend(int mode, float below, float value, float softness)
{
    switch (mode) {
    case 1: return below + value;
    case 2: return below - value;
    case 3: return below * value;
    case 4: return abs(value) > 1e-12 ? below / value : 0;
    case 5: return min(below, value);
    case 6: return max(below, value);
    case 7: return smooth_min(below, value, softness);
    case 8: return smooth_max(below, value, softness);
    case 9: return abs(below - value);
    case 10: return below + value - below * value;
    case 11: return below < 0.5 ? 2 * below * value : 1 - 2 * (1 - below) * (1 - value);
    case 12: return below * (below + 2 * value * (1 - below));
    case 13: return below * (1 - saturate(value));
    default: return value;
    }
}
