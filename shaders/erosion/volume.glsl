// Material that moves is counted in integers: float heights would lose some of it on high ground.

const float UNITS_PER_M = 65536;

// Of what came in along each axis. A sample on the world's edge stands for half a cell.
int total_gain(ivec2 at, ivec2 gain)
{
    gain *= 1 + ivec2(equal(at, ivec2(0))) + ivec2(equal(at, pass.grid - 1));
    return gain.x + gain.y;
}

int in_units(float depth_m)
{
    return int(clamp(depth_m, -4000, 4000) * UNITS_PER_M);
}
