#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "climate/table.glsl"

// The climates within a coarse sample, as two groups with a mean and a covariance each. One group
// would turn half snow and half grass into mostly what lies between them.

const int MOST_TAPS = 32; // along each axis

ARGS { ivec2 fine_steps; } args;
INPUT(0, temperature)
INPUT(1, humidity)
INPUT(2, steep)
OUTPUT(3, first_mean)
OUTPUT(4, first_spread)
OUTPUT(5, second_mean)
OUTPUT(6, second_spread)
OUTPUT(7, steeps)
OUTPUT(8, second_share)

struct Moments {
    float weight, steep;
    vec2 sum;
    vec3 products; // xx, yy and xy
};

const Moments NONE = Moments(0, 0, vec2(0), vec3(0));

void add(inout Moments moments, vec2 offset, float steepness, float weight)
{
    moments.weight += weight;
    moments.steep += weight * steepness;
    moments.sum += weight * offset;
    moments.products += weight * offset.xyx * offset.xyy;
}

vec2 mean_of(Moments moments)
{
    return moments.sum / max(moments.weight, 1e-9);
}

vec3 covariance_of(Moments moments)
{
    vec2 mean = mean_of(moments);
    return moments.products / max(moments.weight, 1e-9) - mean.xyx * mean.xyy;
}

float packed_spread(Moments moments)
{
    vec3 covariance = covariance_of(moments);
    vec2 deviation = sqrt(max(covariance.xy, 0));
    float correlation = covariance.z / max(deviation.x * deviation.y, 1e-6);
    return pack_triple(vec3(sqrt(deviation / WIDEST), 0.5 + 0.5 * correlation));
}

// Sums the fine samples under a coarse one, apart for the two sides of a line through origin.
void gather(ivec2 at, vec2 origin, vec2 across, out Moments first, out Moments second)
{
    vec2 size = vec2(args.fine_steps) / vec2(pass.grid - 1);
    vec2 low = max((vec2(at) - 0.5) * size, 0);
    vec2 high = min((vec2(at) + 0.5) * size, args.fine_steps);
    ivec2 from = ivec2(low + 0.5), to = ivec2(high + 0.5), stride = (to - from) / MOST_TAPS + 1;
    first = second = NONE;
    for (int y = from.y; y <= to.y; y += stride.y) {
        for (int x = from.x; x <= to.x; x += stride.x) {
            ivec2 fine = ivec2(x, y);
            vec2 overlap = max(min(vec2(fine) + 0.5, high) - max(vec2(fine) - 0.5, low), 0);
            vec2 offset = place_in_table(temperature(fine), humidity(fine)) - origin;
            float weight = overlap.x * overlap.y, side = float(dot(offset, across) > 0);
            add(first, offset, steep(fine), weight * (1 - side));
            add(second, offset, steep(fine), weight * side);
        }
    }
}

void compute(ivec2 at)
{
    Moments first, second;
    vec2 origin = vec2(SIDE / 2);
    gather(at, origin, vec2(0), first, second);
    origin += mean_of(first);

    vec3 covariance = covariance_of(first);
    float lean = (covariance.x - covariance.y) / 2, radius = length(vec2(lean, covariance.z));
    vec2 widest = lean >= 0 ? vec2(radius + lean, covariance.z) : vec2(covariance.z, radius - lean);
    gather(at, origin, widest, first, second);

    put_first_mean(at, pack_pair((origin + mean_of(first)) / (SIDE - 1)));
    put_first_spread(at, packed_spread(first));
    put_second_mean(at, pack_pair((origin + mean_of(second)) / (SIDE - 1)));
    put_second_spread(at, packed_spread(second));
    vec2 weights = vec2(first.weight, second.weight);
    put_steeps(at, pack_pair(vec2(first.steep, second.steep) / max(weights, 1e-9)));
    put_second_share(at, weights.y / max(weights.x + weights.y, 1e-9));
}
