// 1 between low and high, and 0 outside. Each edge is softness wide, and half way at its limit.
float within(float value, float low, float high, float softness)
{
    if (softness <= 0)
        return value >= low && value <= high ? 1 : 0;
    float rise = saturate((value - low) / softness + 0.5);
    float fall = saturate((high - value) / softness + 0.5);
    return rise * rise * (3 - 2 * rise) * fall * fall * (3 - 2 * fall);
}
