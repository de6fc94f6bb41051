// Parallel lines across the swept grid, one sample apart. A line takes one sample a step along
// `axis` and drifts sideways by `shear`. One that leaves at a side comes back in at the other as a
// new line, so all are equally long. They lie on rows from -1, to have one on each side of every
// sample. Needs args.grid, the swept one.

struct Course {
    int axis;
    bool backward;
    int shear; // in 65536ths of a sample
    int slot;  // which quarter of the images holds its lines
} course;

const int NO_HORIZON = -1;

int step_count()
{
    return course.axis == 0 ? args.grid.x : args.grid.y;
}

int line_count()
{
    return (course.axis == 0 ? args.grid.y : args.grid.x) + 1;
}

int wrap_line(int line)
{
    return line - line_count() * int(floor((line + 0.5) / line_count()));
}

// The whole samples that lines have drifted by a step, and the fraction.
int drift(int step, out float fraction)
{
    fraction = float((step * course.shear) & 0xffff) / 65536;
    return (step * course.shear) >> 16;
}

ivec2 texel_of(int step, int line)
{
    return course.axis == 0 ? ivec2(step, line) : ivec2(line, step);
}

ivec2 record_of(int step, int line)
{
    return texel_of(step, line) + ivec2(course.slot & 1, course.slot >> 1) * (args.grid + 1);
}
