// Parallel lines across the swept grid, one sample apart. A line takes one sample a step along
// `axis` and drifts sideways by `shear`. One that leaves at a side comes back in at the other as a
// new line, so all are equally long. They lie on rows from -1, to have one on each side of every
// sample.

ARGS {
    ivec2 grid;
    int axis;
    bool backward;
    int shear; // in 65536ths of a sample
    float run_m;
    int first_line, first_step, end_step;
    bool first_sight;
    vec2 toward;
    float elevation, softness, weight, near_m;
} args;

const int NO_HORIZON = -1;

int step_count()
{
    return args.axis == 0 ? args.grid.x : args.grid.y;
}

int line_count()
{
    return (args.axis == 0 ? args.grid.y : args.grid.x) + 1;
}

int wrap_line(int line)
{
    return line - line_count() * int(floor((line + 0.5) / line_count()));
}

// The whole samples that lines have drifted by a step, and the fraction.
int drift(int step, out float fraction)
{
    fraction = float((step * args.shear) & 0xffff) / 65536;
    return (step * args.shear) >> 16;
}

ivec2 texel_of(int step, int line)
{
    return args.axis == 0 ? ivec2(step, line) : ivec2(line, step);
}
