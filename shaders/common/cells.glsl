// Voronoi cells with exact borders. Needs noise.glsl.

// The distance to the nearest border of the cell that find_cells found at this point.
float cell_border(vec2 point, Cells cells, float jitter, uint seed)
{
    vec2 whole = floor(point), t = point - whole;
    ivec2 home = ivec2(floor(t + cells.nearest));
    float border = 9;
    for (int i = 0; i < 25; i++) {
        ivec2 step = home + ivec2(i % 5, i / 5) - 2;
        uint id = hash(ivec2(whole) + step, seed);
        vec2 to = vec2(step) + 0.5 + jitter * (unit_pair(id) - 0.5) - t;
        vec2 apart = to - cells.nearest;
        if (dot(apart, apart) > 1e-8)
            border = min(border, dot(0.5 * (to + cells.nearest), normalize(apart)));
    }
    return max(border, 0);
}
