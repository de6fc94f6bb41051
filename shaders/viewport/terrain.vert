const float CELLS = 16.0;

uniform mat4 to_clip;
uniform float reach;
layout(location = 0) in vec2 corner; // from -1 to CELLS + 1
layout(location = 1) in vec3 square; // a patch's south-west corner and size
out vec3 point;
out float wall;

void main()
{
    vec2 cell = clamp(corner, 0.0, CELLS);
    vec2 across = square.xy + cell * square.z / CELLS;
    float away = length(vec3(across - eye.xy, max(eye.z - max(range_m.y, sea_level_m), 0.0)));
    cell -= mod(cell, 2.0) * clamp(away / (reach * square.z) * 8.0 - 6.9, 0.0, 1.0);
    across = min(square.xy + cell * square.z / CELLS, world_m);

    vec2 place = place_of(across);
    float z = ground_m(place);
    if (has.z > 0.0)
        z += between_samples(water, place);
    bool outer = (corner.x < 0.0 && across.x <= 0.0) ||
                 (corner.x > CELLS && across.x >= world_m.x * 0.99999) ||
                 (corner.y < 0.0 && across.y <= 0.0) ||
                 (corner.y > CELLS && across.y >= world_m.y * 0.99999);
    wall = outer ? 1.0 : 0.0;
    point = vec3(across, outer ? floor_m() : max(z, has_sea() ? sea_level_m : z));
    gl_Position = to_clip * vec4(point - eye, 1.0);
}
