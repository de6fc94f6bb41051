#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "common/cells.glsl"
#include "common/place.glsl"
#include "params/voronoi.glsl"

OUTPUT(0, result)
OUTPUT(1, cell_value)
OUTPUT(2, border_distance)

// Lengths are in cell sizes.
struct Cell {
    float middle, border;
    uint id;
};

Cell polygon(vec2 point, uint seed)
{
    Cells cells = find_cells(point, vec2(0), 0.9 * params.jitter, seed);
    return Cell(length(cells.nearest), cell_border(point, cells, 0.9 * params.jitter, seed),
                cells.id);
}

// Each district has its own direction, and is halved across its longer side until plots remain.
Cell plot(vec2 point, uint seed)
{
    const float DISTRICT = 5;
    Cells district = find_cells(point / DISTRICT, vec2(0), 0.9 * params.jitter, seed);
    uint id = scramble(district.id);
    vec2 local = turned(district.nearest * DISTRICT, 90 * params.jitter * unit_float(id));
    vec2 low = vec2(-1.6 * DISTRICT), high = -low;
    for (int i = 0; i < 12; i++) {
        vec2 size = high - low, chance = params.jitter * (unit_pair(id) - 0.5);
        if (size.x * size.y < 1.5 + 2 * chance.y)
            break;
        vec2 axis = size.x > size.y * (1 + chance.y) ? vec2(1, 0) : vec2(0, 1);
        vec2 cut = low + size * (0.5 + 0.4 * chance.x);
        bool beyond = dot(local - cut, axis) > 0;
        low = beyond ? mix(low, cut, axis) : low;
        high = beyond ? high : mix(high, cut, axis);
        id = scramble(id + (beyond ? 1u : 2u));
    }
    vec2 inset = max(min(local - low, high - local), 0);
    float outer = DISTRICT * cell_border(point / DISTRICT, district, 0.9 * params.jitter, seed);
    return Cell(length(local - (low + high) / 2), min(min(inset.x, inset.y), outer), id);
}

void compute(ivec2 at)
{
    uint seed = scramble(params.seed);
    bool plots = params.pattern == PATTERN_PLOTS;
    vec2 point_m = position_m(at);
    float bend_m = params.cell_m * (plots ? 4 : 1.3);
    if (params.warp > 0)
        point_m += 0.35 * params.warp * bend_m * fractal_pair(point_m, bend_m, plots ? 2 : 5, seed);
    vec2 point = point_m / params.cell_m;
    Cell cell = plots ? plot(point, seed) : polygon(point, seed);

    float value = unit_float(scramble(cell.id)), border_m = cell.border * params.cell_m;
    float bevel = 1 - saturate(border_m / params.edge_m);
    float height = value;
    if (params.form == FORM_BLOCKS)
        height = (0.3 + 0.7 * value) * (1 - bevel * bevel);
    else if (params.form == FORM_EDGES)
        height = 1 - bevel * bevel;
    else if (params.form == FORM_DISTANCE)
        height = saturate(cell.middle);
    put_result(at, params.height_m * height);
    put_cell_value(at, value);
    put_border_distance(at, border_m);
}
