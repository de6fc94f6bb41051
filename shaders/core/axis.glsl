// A filter along one axis, from a grid with from_steps for every to_steps of ours.

ARGS { int axis, how, from_steps, to_steps, from_last, radius; float width; } args;
INPUT(0, source)
OUTPUT(1, result)

// The source's index at or before a sample, and how far beyond that the sample lies.
int locate(ivec2 at, out float fraction)
{
    uint scaled = uint(args.axis == 0 ? at.x : at.y) * uint(args.from_steps);
    uint index = args.to_steps == 1 ? scaled : scaled / uint(args.to_steps);
    fraction = float(scaled - index * uint(args.to_steps)) / float(args.to_steps);
    return int(index);
}

float along(ivec2 at, int index)
{
    return source(args.axis == 0 ? ivec2(index, at.y) : ivec2(at.x, index));
}
