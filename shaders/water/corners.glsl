// The cell of another grid in which a sample lies.

const float NO_LEVEL = -1e30; // as in nodes/water/standing.h

struct Cell {
    ivec2 first;  // its north-west corner
    vec4 weights; // bilinear, in the order of corner()
};

Cell cell_in(ivec2 other_grid, ivec2 at)
{
    uvec2 steps = uvec2(pass.grid - 1), scaled = uvec2(at) * uvec2(other_grid - 1);
    vec2 t = vec2(scaled % steps) / vec2(steps);
    return Cell(ivec2(scaled / steps), vec4(1 - t.x, t.x, 1 - t.x, t.x) * vec4(1 - t.yy, t.yy));
}

// A corner with no weight may lie beyond the tile, so the first stands in for it.
ivec2 corner(Cell cell, int number)
{
    return cell.first + (cell.weights[number] > 0 ? ivec2(number % 2, number / 2) : ivec2(0));
}

#define CORNERS(name, cell) \
    vec4(name(corner(cell, 0)), name(corner(cell, 1)), name(corner(cell, 2)), name(corner(cell, 3)))

float most(vec4 values)
{
    return max(max(values.x, values.y), max(values.z, values.w));
}
