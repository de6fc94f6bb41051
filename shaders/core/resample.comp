#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "core/axis.glsl"

const int NEAREST = 0, LINEAR = 1, CUBIC = 2;

float weight_at(float x)
{
    x = abs(x);
    if (args.how == LINEAR)
        return max(1 - x, 0);
    float far = max(2 - x, 0);
    if (args.how == CUBIC) // Catmull and Rom
        return x < 1 ? 1 + x * x * (1.5 * x - 2.5) : 0.5 * far * far * (1 - x);
    return x < 1 ? 2.0 / 3 + x * x * (x / 2 - 1) : far * far * far / 6;
}

// Four taps. The slope goes on past the edge, or a ramp would bend in its last cell.
float interpolate(ivec2 at, int index, float t)
{
    float middle = along(at, index);
    float before = along(at, index - 1) - middle, next = along(at, index + 1) - middle;
    float after = along(at, index + 2) - middle;
    next = index == args.from_last ? -before : next;
    before = index == 0 ? -next : before;
    after = index + 2 > args.from_last ? 2 * next : after;
    return middle + weight_at(t + 1) * before + weight_at(1 - t) * next + weight_at(2 - t) * after;
}

float average(ivec2 at, int index, float t)
{
    float middle = along(at, index), sum = 0, total = 0;
    for (int i = 1 - args.radius; i <= args.radius; i++) {
        float weight = weight_at((i - t) / args.width);
        sum += weight * (along(at, index + i) - middle);
        total += weight;
    }
    return middle + sum / total;
}

void compute(ivec2 at)
{
    float t;
    int index = locate(at, t);
    float value;
    if (args.how == NEAREST)
        value = along(at, index + int(t >= 0.5));
    else if (args.how != LINEAR && args.width == 1)
        value = interpolate(at, index, t);
    else
        value = average(at, index, t);
    put_result(at, value);
}
