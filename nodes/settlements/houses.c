#include "nodes/settlements/houses.h"

#include "core/mesh/solids.h"

enum { GLASS = 0x39424c, DOOR = 0x4d3626, STONE = 0x9a9282, TIMBER = 0x7d6549, CELLAR_M = 4 };

typedef struct {
    TarnMesh *mesh;
    double x, y; /* half of its width and of its depth */
    double height_m;
    uint32_t wall, roof;
    int variant;
} House;

/* Part of a building: walls from the ground to the eaves. */
typedef struct {
    double west, south, east, north, eaves_m;
} Wing;

static uint32_t shade(const float colour[3], const float by[3])
{
    uint32_t packed = 0;
    for (int i = 0; i < 3; i++)
        packed = packed << 8 | (uint32_t)lroundf(255 * MIN(colour[i] * by[i], 1));
    return packed;
}

/* A panel on the wall that runs from a to b, seen from outside. */
static void add_panel(const House *house, Vector a, Vector b, double share, double width_m,
                      double low_m, double high_m, uint32_t colour)
{
    Vector along = vector_unit(vector_minus(b, a));
    Vector middle = vector_step(vector_mix(a, b, share), vector(along.y, -along.x, 0), 0.06);
    Vector left = vector_step(middle, along, -width_m / 2);
    Vector right = vector_step(middle, along, width_m / 2);
    tarn_mesh_add_quad(house->mesh, vector(left.x, left.y, low_m), vector(right.x, right.y, low_m),
                       vector(right.x, right.y, high_m), vector(left.x, left.y, high_m), colour);
}

/* With a row of windows for each storey of this height; none, if it is 0. */
static void add_walls(const House *house, Wing wing, double storey_m, bool door)
{
    tarn_mesh_add_box(house->mesh, vector(wing.west, wing.south, -CELLAR_M),
                      vector(wing.east, wing.north, wing.eaves_m), house->wall);
    Vector corners[] = {vector(wing.west, wing.south, 0), vector(wing.east, wing.south, 0),
                        vector(wing.east, wing.north, 0), vector(wing.west, wing.north, 0)};
    int storeys = storey_m > 0 ? (int)CLAMP(round(wing.eaves_m / storey_m), 1, 12) : 0;
    for (int side = 0; side < 4; side++) {
        Vector a = corners[side];
        Vector b = corners[(side + 1) % 4];
        int bays = (int)CLAMP(vector_length(vector_minus(b, a)) / (side % 2 ? 4.5 : 2.9), 1, 12);
        for (int i = 0; i < bays * storeys; i++) {
            int storey = i / bays;
            double pitch_m = wing.eaves_m / storeys;
            bool entrance = door && side == 0 && i == (bays > 2 ? bays / 2 : house->variant % bays);
            add_panel(house, a, b, (i % bays + 0.5) / bays, entrance ? 1.3 : 1.1,
                      entrance ? 0 : pitch_m * (storey + 0.33),
                      entrance ? 2.3 : pitch_m * (storey + 0.78), entrance ? DOOR : GLASS);
        }
    }
    if (door && !storeys)
        add_panel(house, corners[0], corners[1], 0.5, (wing.east - wing.west) / 3, 0,
                  MIN(0.8 * wing.eaves_m, 4), DOOR);
}

static void add_roof(const House *house, Wing wing, double ridge_m, bool along_y, double hip_m)
{
    tarn_mesh_add_roof(house->mesh, &(TarnRoof){vector(wing.west, wing.south, wing.eaves_m),
                                                vector(wing.east, wing.north, ridge_m), along_y,
                                                hip_m, 0.3, house->roof, house->wall});
}

static void add_dwelling(const House *house, TownForm form)
{
    bool along_y =
        form == FORM_GABLED || ((form == FORM_BARN || form == FORM_HIPPED) && house->y > house->x);
    double span_m = along_y ? house->x : house->y;
    double rise_m = MIN(span_m * (form == FORM_GABLED   ? 1.1
                                  : form == FORM_HIPPED ? 0.62
                                                        : 0.8),
                        0.48 * house->height_m);
    Wing wing = {-house->x, -house->y, house->x, house->y, house->height_m - rise_m};
    add_walls(house, wing, form == FORM_BARN ? 0 : 3, true);
    add_roof(house, wing, house->height_m, along_y, form == FORM_HIPPED ? 0.8 * span_m : 0);
    if (form == FORM_BARN)
        return;
    double aside = house->variant % 2 ? 0.45 : -0.45;
    Vector stack = along_y ? vector(0.25 * house->x, aside * house->y, 0)
                           : vector(aside * house->x, 0.25 * house->y, 0);
    tarn_mesh_add_box(house->mesh, vector(stack.x - 0.4, stack.y - 0.4, wing.eaves_m),
                      vector(stack.x + 0.4, stack.y + 0.4, house->height_m + 0.4), 0x8a6350);
}

static void add_flat(const House *house)
{
    add_walls(house, (Wing){-house->x, -house->y, house->x, house->y, house->height_m - 2}, 3.3,
              true);
    tarn_mesh_add_box(house->mesh, vector(0.5 - house->x, 0.5 - house->y, house->height_m - 2),
                      vector(house->x - 0.5, house->y - 0.5, house->height_m - 1.8), house->roof);
    tarn_mesh_add_box(house->mesh, vector(-0.3 * house->x, 0, house->height_m - 2),
                      vector(0.1 * house->x, 0.4 * house->y, house->height_m), house->wall);
}

static void add_farm(const House *house)
{
    double x = house->x;
    double y = house->y;
    Wing home = {-x, -y, -0.1 * x, -0.3 * y, 0.58 * house->height_m};
    add_walls(house, home, 3, true);
    add_roof(house, home, house->height_m, false, 0);
    House sheds = *house;
    sheds.wall = TIMBER;
    Wing barn = {0.35 * x, -0.8 * y, x, y, 0.48 * house->height_m};
    add_walls(&sheds, barn, 0, true);
    add_roof(&sheds, barn, house->height_m, true, 0);
    Wing byre = {-x, 0.45 * y, 0.2 * x, y, 0.32 * house->height_m};
    add_walls(&sheds, byre, 0, true);
    add_roof(&sheds, byre, 0.62 * house->height_m, false, 0);
}

static void add_spire(const House *house, double x, double y, double half_m, double eaves_m)
{
    Wing tower = {x - half_m, y - half_m, x + half_m, y + half_m, eaves_m};
    add_walls(house, tower, eaves_m / 3, true);
    add_roof(house, tower, house->height_m, false, half_m);
}

static void add_church(const House *house)
{
    double x = house->x;
    double y = house->y;
    double ridge_m = 0.47 * house->height_m;
    bool twin = x > 11;
    double tower_m = MIN((twin ? 0.33 : 0.48) * x, y / 3);
    Wing nave = {-0.68 * x, -y + tower_m, 0.68 * x, 0.72 * y, 0.6 * ridge_m};
    Wing transept = {-x, 0.15 * y, x, 0.55 * y, nave.eaves_m};
    Wing choir = {-0.48 * x, 0.7 * y, 0.48 * x, y, 0.52 * ridge_m};
    add_walls(house, nave, ridge_m, twin);
    add_roof(house, nave, ridge_m, true, 0);
    add_walls(house, transept, ridge_m, false);
    add_roof(house, transept, 0.93 * ridge_m, false, 0);
    add_walls(house, choir, ridge_m, false);
    add_roof(house, choir, 0.8 * ridge_m, true, 0.15 * y);
    for (int side = twin ? -1 : 0; side <= twin; side += 2)
        add_spire(house, side * 0.55 * x, -y + tower_m, tower_m, 0.62 * house->height_m);
}

static void add_hall(const House *house)
{
    Wing hall = {-house->x, 1 - house->y, house->x, house->y, 0.45 * house->height_m};
    add_walls(house, hall, 4, false);
    add_roof(house, hall, 0.68 * house->height_m, false, 0.7 * house->y);
    double half_m = MIN(house->x, house->y) / 3;
    add_spire(house, 0, half_m - house->y, half_m, 0.78 * house->height_m);
}

static void add_round_tower(const House *house, Vector at, double radius_m, double taper,
                            double top_m)
{
    Vector eaves = vector(at.x, at.y, top_m - MIN(1.5 * radius_m * taper, top_m / 3));
    tarn_mesh_add_cylinder(house->mesh, vector(at.x, at.y, -CELLAR_M), eaves, radius_m,
                           radius_m * taper, 12, house->wall);
    tarn_mesh_add_cone(house->mesh, eaves, vector(at.x, at.y, top_m), radius_m * taper + 0.3, 12,
                       house->roof);
}

static void add_windmill(const House *house)
{
    double radius_m = 0.8 * MIN(house->x, house->y);
    add_round_tower(house, vector(0, 0, 0), radius_m, 0.62, 0.75 * house->height_m);
    Vector hub = vector(0, -radius_m, 0.6 * house->height_m);
    for (int sail = 0; sail < 4; sail++) {
        double angle = 0.5 + sail * G_PI / 2;
        tarn_mesh_add_beam(
            house->mesh, hub,
            vector_step(hub, vector(cos(angle), 0, sin(angle)), 0.42 * house->height_m), 0.2, 1.3,
            0xcfc4ae);
    }
}

static void add_castle(const House *house)
{
    double radius_m = 0.2 * MIN(house->x, house->y);
    for (int i = 0; i < 4; i++) {
        Vector ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] = vector(((i + end + 1) % 4 < 2 ? -1 : 1) * (house->x - radius_m),
                               ((i + end) % 4 < 2 ? -1 : 1) * (house->y - radius_m),
                               0.17 * house->height_m - CELLAR_M / 2.0);
        tarn_mesh_add_beam(house->mesh, ends[0], ends[1], 0.6 * radius_m,
                           0.34 * house->height_m + CELLAR_M, house->wall);
        add_round_tower(house, ends[0], radius_m, 1, 0.68 * house->height_m);
    }
    Wing keep = {-0.4 * house->x, -0.1 * house->y, 0.35 * house->x, 0.65 * house->y,
                 0.78 * house->height_m};
    add_walls(house, keep, 6, true);
    add_roof(house, keep, house->height_m, false, 0.3 * house->y);
}

static void add_stall(const House *house)
{
    static const uint32_t awnings[TOWN_VARIANTS] = {0, 0xe6dcc0, 0x4f7d5c, 0x4a6f9c};
    House stall = *house;
    stall.roof = house->variant ? awnings[house->variant] : house->roof;
    Wing wing = {-house->x, -house->y, house->x, house->y, 0.72 * house->height_m};
    tarn_mesh_add_box(house->mesh, vector(wing.west, wing.south, -1),
                      vector(wing.east, wing.north, 0.9), house->wall);
    for (int side = -1; side <= 1; side += 2)
        tarn_mesh_add_box(house->mesh, vector(side * (house->x - 0.1) - 0.1, -0.1, 0),
                          vector(side * (house->x - 0.1) + 0.1, 0.1, wing.eaves_m), house->wall);
    add_roof(&stall, wing, house->height_m, false, 0);
}

TarnMesh *town_house_new(const TownKind *kind, int variant)
{
    static const float walls[][3] = {
        {1, 1, 1}, {1.07F, 1.1F, 1.17F}, {0.98F, 0.9F, 0.76F}, {0.9F, 0.84F, 0.84F}};
    static const float roofs[][3] = {
        {1, 1, 1}, {0.8F, 0.86F, 0.92F}, {1.12F, 1.16F, 1.1F}, {0.7F, 0.92F, 1.1F}};
    /* A grey roof only grows lighter or darker. */
    float colourful = CLAMP(4 * (kind->roof_colour[0] - kind->roof_colour[2]), 0, 1);
    float roof[3];
    for (int i = 0; i < 3; i++)
        roof[i] = roofs[variant][1] + colourful * (roofs[variant][i] - roofs[variant][1]);
    House house = {tarn_mesh_new(),
                   kind->width_m / 2,
                   kind->depth_m / 2,
                   kind->height_m,
                   shade(kind->wall_colour, walls[variant]),
                   shade(kind->roof_colour, roof),
                   variant};
    static void (*const builders[])(const House *) = {
        [FORM_FLAT] = add_flat,  [FORM_FARM] = add_farm,         [FORM_CHURCH] = add_church,
        [FORM_HALL] = add_hall,  [FORM_WINDMILL] = add_windmill, [FORM_CASTLE] = add_castle,
        [FORM_STALL] = add_stall};
    if (builders[kind->form])
        builders[kind->form](&house);
    else if (kind->form == FORM_TOWER)
        add_round_tower(&house, vector(0, 0, 0), MIN(house.x, house.y), 0.68, house.height_m);
    else
        add_dwelling(&house, kind->form);
    return house.mesh;
}

TarnMesh *town_deck_new(bool pier)
{
    TarnMesh *mesh = tarn_mesh_new();
    uint32_t colour = pier ? TIMBER : STONE;
    tarn_mesh_add_box(mesh, vector(-0.5, -0.5, pier ? -0.4 : -0.9), vector(0.5, 0.5, 0), colour);
    tarn_mesh_add_box(mesh, vector(-0.07, -0.46, -14), vector(0.07, 0.46, -0.3), colour);
    for (int side = -1; side <= 1 && !pier; side += 2)
        tarn_mesh_add_box(mesh, vector(-0.5, side * 0.48 - 0.02, 0),
                          vector(0.5, side * 0.48 + 0.02, 1), colour);
    return mesh;
}
