// The 8 neighbours of a sample, as heights above it.

struct Ring {
    vec4 axes;      // east, west, south, north
    vec4 diagonals; // south-east, north-west, south-west, north-east
};

// Declares name_ring(at, here). Beyond the world's edge, the slope goes on.
#define RING(name) \
    Ring name##_ring(ivec2 at, float here) \
    { \
        Ring ring = Ring(vec4(name(at + ivec2(1, 0)), name(at - ivec2(1, 0)), \
                              name(at + ivec2(0, 1)), name(at - ivec2(0, 1))) - here, \
                         vec4(name(at + ivec2(1, 1)), name(at - ivec2(1, 1)), \
                              name(at + ivec2(-1, 1)), name(at - ivec2(-1, 1))) - here); \
        bvec4 outside = equal(at.xxyy, ivec4(pass.grid.x - 1, 0, pass.grid.y - 1, 0)); \
        ring.axes = mix(ring.axes, -ring.axes.yxwz, outside); \
        if (any(outside)) \
            ring.diagonals = ring.axes.xyyx + ring.axes.zwzw; \
        return ring; \
    }

// The steepness of the way down. Both stencils are exact on a plane, and their errors at ridges
// favour opposite directions.
float descent(Ring ring)
{
    vec2 straight = max(-min(ring.axes.xz, ring.axes.yw), 0) / pass.step_m;
    vec2 slanted = max(-min(ring.diagonals.xz, ring.diagonals.yw), 0) / length(pass.step_m);
    return (length(straight) + length(slanted)) / 2;
}

// How far the neighbours' mean lies above the sample.
float hollowness(Ring ring)
{
    return (4 * dot(ring.axes, vec4(1)) + dot(ring.diagonals, vec4(1))) / 20;
}

float deepest_drop(Ring ring)
{
    vec4 lowest = min(ring.axes, ring.diagonals);
    return -min(min(lowest.x, lowest.y), min(lowest.z, lowest.w));
}
