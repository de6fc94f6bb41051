#include "core/mesh/plants.h"

#include "core/mesh/growth.h"

const TarnPlantFacts tarn_plants[] = {
    {17, 3.3f, 0x334a2a, 0.012f},  {14, 5.6f, 0x455a28, 0.016f},    {13, 3, 0x5b6f30, 0.026f},
    {11, 3.8f, 0x4c6b2c, 0.04f},   {1.7f, 1.3f, 0x4c5f30, 0.03f},   {4.6f, 1.1f, 0x5b7349, 0},
    {0.5f, 0.55f, 0x688038, 0.3f}, {0.55f, 0.55f, 0x6c823e, 0.26f}, {1.9f, 0.7f, 0x7f8748, 0.16f},
    {0.8f, 0.95f, 0x466c2e, 0.1f}, {0.45f, 0.55f, 0x78756e, 0},     {1.8f, 2, 0x74726c, 0},
    {9, 3.4f, 0x70448c, 0.02f}};

enum { FIRST_SOLID = 3 }; /* the detail from which there are no cards */
static const double golden_angle = 2.39996;
static const uint32_t bark = 0x645848;

/* Cards are darkened by their picture and their depth in the crown, so they start lighter. */
static uint32_t leaf_colour(const TarnPlantFacts *facts)
{
    return facts->canopy + (facts->canopy >> 2 & 0x3f3f3f);
}

static Vector polar(double angle, double radius_m, double z_m)
{
    return vector(radius_m * cos(angle), radius_m * sin(angle), z_m);
}

static void add_stem(Growth *growth, Vector top, double radius_m, double top_radius_m,
                     uint32_t colour)
{
    Vector places[] = {vector(0, 0, -0.8), vector(0, 0, 0.05 * top.z),
                       vector(0.25 * top.x, 0.25 * top.y, 0.5 * top.z), top};
    double radii[] = {1.7 * radius_m, radius_m, 0.6 * radius_m + 0.4 * top_radius_m, top_radius_m};
    if (growth->detail < 2)
        growth_tube(growth, places, radii, 4, growth->detail ? 4 : 8, colour);
    else if (growth->detail <= FIRST_SOLID)
        growth_tube(growth, (Vector[]){places[0], top}, (double[]){1.3 * radius_m, 0}, 2, 3,
                    colour);
}

static void add_cone(Growth *growth, double from_m, double to_m, double radius_m, int sides,
                     uint32_t colour)
{
    growth_tube(growth, (Vector[]){vector(0, 0, from_m), vector(0, 0, to_m)},
                (double[]){radius_m, 0}, 2, sides, colour);
}

static void grow_conifer(Growth *growth, const TarnPlantFacts *facts)
{
    double height = facts->height_m;
    add_stem(growth, vector(0, 0, 0.9 * height), 0.24, 0.02, bark);
    if (growth->detail >= FIRST_SOLID) {
        bool last = growth->detail > FIRST_SOLID;
        uint32_t colour = facts->canopy + (facts->canopy >> 3 & 0x1f1f1f);
        add_cone(growth, 0.1 * height, last ? height : 0.75 * height,
                 (last ? 1.25 : 1.1) * facts->radius_m, last ? 4 : 5, colour);
        if (!last)
            add_cone(growth, 0.45 * height, height, 0.58 * facts->radius_m, 5, colour);
        return;
    }
    int count = (int[]){130, 54, 20}[growth->detail];
    double breadth = (double[]){0.36, 0.52, 0.8}[growth->detail];
    growth->crown = vector(0, 0, 0.3 * height);
    growth->crown_m = vector(0.8 * facts->radius_m, 0.8 * facts->radius_m, 0.8 * height);
    add_cone(growth, 0.24 * height, height, 0.3 * facts->radius_m, 5, facts->canopy);
    for (int i = 0; i < count; i++) {
        double up = (i + 0.5) / count;
        double angle = i * golden_angle;
        double reach = facts->radius_m * (1.08 - up) * growth_between(growth, 0.8, 1.15);
        double z = height * (0.22 + 0.78 * up);
        double fall = reach * (0.5 + 0.3 * growth->detail);
        Vector places[] = {vector(0, 0, z), polar(angle, 0.52 * reach, z - 0.68 * fall),
                           polar(angle, 1.1 * reach, z - fall)};
        if (growth->detail)
            places[1] = places[2];
        growth_card(growth, places, growth->detail ? 2 : 3,
                    polar(angle + G_PI / 2, breadth * (reach + 0.4), 0),
                    growth->detail < 2 ? 0.22 * reach : 0, LEAF_NEEDLES, leaf_colour(facts));
    }
}

static void add_leaves(Growth *growth, Vector lobe, double lobe_m, int count, double card_m,
                       uint32_t colour)
{
    for (int i = 0; i < count; i++) {
        Vector out = growth_direction(growth);
        Vector at = vector_step(lobe, out, lobe_m * growth_between(growth, 0.5, 1));
        Vector facing = vector_unit(vector_step(out, growth_direction(growth), 0.8));
        Vector along = vector_unit(vector_cross(facing, growth_direction(growth)));
        growth_card(growth,
                    (Vector[]){vector_step(at, along, -card_m), vector_step(at, along, card_m)}, 2,
                    vector_times(vector_cross(along, facing), card_m), 0, LEAF_BROAD, colour);
    }
}

/* Lobes of leaves on limbs. clear is the share of its height that is bare trunk. */
static void grow_crown(Growth *growth, const TarnPlantFacts *facts, double clear, double trunk_m,
                       uint32_t wood)
{
    double half = facts->height_m * (1 - clear) / 2;
    growth->crown = vector(0, 0, facts->height_m - half);
    growth->crown_m = vector(facts->radius_m, facts->radius_m, half);
    if (trunk_m > 0)
        add_stem(growth, vector(0.3, 0.2, growth->crown.z + 0.4 * half), trunk_m, 0.04, wood);
    if (growth->detail >= FIRST_SOLID) {
        bool last = growth->detail > FIRST_SOLID;
        growth_lump(growth, growth->crown, vector_times(growth->crown_m, last ? 1.1 : 0.98),
                    last ? 2 : 3, last ? 4 : 6, 0.2,
                    facts->canopy + (facts->canopy >> 3 & 0x1f1f1f));
        return;
    }
    int lobes = trunk_m > 0 ? 14 : 6;
    double lobe_m = 0.4 * sqrt(facts->radius_m * half);
    for (int i = 0; i < lobes; i++) {
        double z = 1.75 * (i + 0.5) / lobes - 0.75;
        Vector lobe =
            polar(i * golden_angle, (0.66 + 0.12 * sin(i * 5)) * facts->radius_m * sqrt(1 - z * z),
                  growth->crown.z + 0.75 * half * z);
        Vector fork = vector(0, 0, MAX(lobe.z - 0.9 * half, 0.8 * clear * facts->height_m));
        Vector elbow = vector(0.6 * lobe.x, 0.6 * lobe.y, 0.55 * fork.z + 0.45 * lobe.z);
        if (!growth->detail)
            growth_tube(growth, (Vector[]){fork, elbow, lobe},
                        (double[]){0.36 * trunk_m + 0.02, 0.2 * trunk_m + 0.01, 0}, 3, 4, wood);
        add_leaves(growth, lobe, lobe_m * (growth->detail == 2 ? 0.6 : 1),
                   (int[]){22, 8, 3}[growth->detail],
                   lobe_m * (double[]){0.62, 0.95, 1.45}[growth->detail], leaf_colour(facts));
    }
}

static void add_fronds(Growth *growth, const TarnPlantFacts *facts, Vector heart, double lowest)
{
    double length = 1.15 * facts->radius_m;
    if (growth->detail >= FIRST_SOLID) {
        growth_lump(growth, vector_step(heart, vector(0, 0, length), 0.35 * lowest),
                    vector(0.7 * length, 0.7 * length, 0.3 * length), 2, 8 - growth->detail, 0.2,
                    facts->canopy);
        return;
    }
    growth->crown = vector(heart.x, heart.y, heart.z - 0.4 * length);
    growth->crown_m = vector(length, length, length);
    int count = (int[]){22, 14, 9}[growth->detail];
    int joints = 5 - growth->detail;
    for (int i = 0; i < count; i++) {
        double rise = lowest + (1.35 - lowest) * i / count;
        Vector places[5] = {heart};
        for (int k = 1; k < joints; k++) {
            double tilt = rise - 1.2 * (k - 0.7) / (joints - 1);
            places[k] = vector_step(places[k - 1], polar(i * golden_angle, cos(tilt), sin(tilt)),
                                    length / (joints - 1));
        }
        growth_card(growth, places, joints,
                    polar(i * golden_angle + G_PI / 2, (0.17 + 0.05 * growth->detail) * length, 0),
                    growth->detail < 2 ? 0.07 * length : 0, LEAF_FROND, leaf_colour(facts));
    }
}

static void grow_cactus(Growth *growth, const TarnPlantFacts *facts)
{
    double top = facts->height_m;
    int sides = (int[]){10, 6, 4, 3, 3}[growth->detail];
    uint32_t colour = facts->canopy + 0x101408;
    growth_tube(growth,
                (Vector[]){vector(0, 0, -0.4), vector(0, 0, top - 0.3), vector(0, 0, top - 0.08),
                           vector(0, 0, top)},
                (double[]){0.27, 0.29, 0.19, 0}, growth->detail < FIRST_SOLID ? 4 : 2, sides,
                colour);
    for (int i = 0; i < 3 && growth->detail <= FIRST_SOLID; i++) {
        double angle = i * golden_angle;
        double z = 1.5 + 0.45 * i;
        growth_tube(growth,
                    (Vector[]){polar(angle, 0, z), polar(angle, 0.6, z + 0.08),
                               polar(angle, 0.88, z + 0.45), polar(angle, 0.9, z + 1.5 - 0.2 * i),
                               polar(angle, 0.9, z + 1.66 - 0.2 * i)},
                    (double[]){0.15, 0.18, 0.2, 0.17, 0}, 5, sides, colour);
    }
}

/* Fewer blades are wider, so that a tuft covers as much. heads may be NULL. */
static void grow_blades(Growth *growth, const TarnPlantFacts *facts, double width_m, double lean,
                        const uint32_t heads[3], Vector head_m)
{
    int count = (int[]){70, 36, 16, 7, 3}[growth->detail];
    width_m *= pow(70.0 / count, 0.8);
    for (int i = 0; i < count; i++) {
        double angle = i * golden_angle;
        Vector foot = polar(angle, 0.8 * facts->radius_m * sqrt((i + 0.5) / count), -0.08);
        double height = facts->height_m * growth_between(growth, 0.5, 1);
        angle += growth_between(growth, -1.5, 1.5);
        Vector tip = vector_step(foot, polar(angle, growth_between(growth, 0, lean), 1), height);
        Vector knee = vector_mix(foot, tip, 0.3);
        knee.z = 0.55 * tip.z;
        Vector half = polar(angle + G_PI / 2, width_m / 2, 0);
        Vector normal = polar(angle, 0.35, 1);
        double shade = growth_between(growth, 0.9, 1.15);
        guint first = growth->mesh->vertices->len;
        for (int k = 0; k < (growth->detail < 2 ? 4 : 2); k++)
            growth_vertex(growth, vector_step(k < 2 ? foot : knee, half, k % 2 ? 1 : -1), normal,
                          facts->canopy, shade * (k < 2 ? 0.75 : 1.05), LEAF_BARK, 0, 0);
        guint last = growth_vertex(growth, tip, normal, facts->canopy + 0x140c04, shade * 1.15,
                                   LEAF_BARK, 0, 0);
        for (guint k = first; k + 2 <= last; k++)
            tarn_mesh_add_triangle(growth->mesh, k, k + 1 + (k - first) % 2,
                                   k + 2 - (k - first) % 2);
        if (heads && growth->detail < FIRST_SOLID && i % 5 == 0)
            growth_lump(growth, tip, vector_times(head_m, 1 + 0.4 * growth->detail), 2, 4, 0,
                        heads[i % 3]);
    }
}

/* Each triangle gets its own corners, with the picture laid along the axis that it faces. */
static TarnMesh *facet(const TarnMesh *smooth, double tile_m)
{
    TarnMesh *mesh = tarn_mesh_new();
    tarn_mesh_use(mesh, stone_texture(), false);
    for (guint i = 0; i < smooth->indices->len; i += 3) {
        Vector first = VECTOR(tarn_mesh_corner(smooth, i)->at);
        Vector face = vector_unit(
            vector_cross(vector_minus(VECTOR(tarn_mesh_corner(smooth, i + 1)->at), first),
                         vector_minus(VECTOR(tarn_mesh_corner(smooth, i + 2)->at), first)));
        int axis = fabs(face.z) > 0.58 ? 2 : fabs(face.y) > fabs(face.x);
        for (guint k = 0; k < 3; k++) {
            TarnVertex vertex = *tarn_mesh_corner(smooth, i + k);
            vector_store(vector_unit(vector_mix(VECTOR(vertex.normal), face, 0.3)), vertex.normal);
            for (int c = 0; c < 2; c++)
                vertex.uv[c] = (float)(vertex.at[(axis + 1 + c) % 3] / tile_m);
            tarn_mesh_add_vertex(mesh, &vertex);
        }
        tarn_mesh_add_triangle(mesh, i, i + 1, i + 2);
    }
    return mesh;
}

/* A lump with flat faces broken off it. */
static void grow_rock(Growth *growth, const TarnPlantFacts *facts)
{
    Vector centre = vector(0, 0, 0.15 * facts->height_m);
    Vector radii = vector(1.4 * facts->radius_m, 1.1 * facts->radius_m, 0.95 * facts->height_m);
    growth_lump(growth, vector(0, 0, 0), vector(1, 1, 1), (int[]){14, 8, 5, 3, 2}[growth->detail],
                (int[]){22, 12, 8, 5, 4}[growth->detail], 0.12,
                facts->canopy + (growth->detail < FIRST_SOLID ? 0x181818 : 0));
    for (int cut = 0; cut < 22; cut++) {
        Vector face = growth_direction(growth);
        double depth = growth_between(growth, 0.62, 0.85) + 0.04 * growth->detail;
        for (guint i = 0; i < growth->mesh->vertices->len; i++) {
            TarnVertex *vertex = tarn_mesh_vertex(growth->mesh, i);
            double beyond = vector_dot(VECTOR(vertex->at), face) - depth;
            if (beyond <= 0)
                continue;
            vector_store(vector_step(VECTOR(vertex->at), face, -beyond), vertex->at);
            vector_store(face, vertex->normal);
        }
    }
    TarnInstance placement = TARN_PLAIN_INSTANCE;
    placement.at[2] = centre.z;
    vector_store(radii, placement.scale);
    tarn_mesh_place(growth->mesh, 0, &placement);
    if (growth->detail < FIRST_SOLID) {
        g_autoptr(TarnMesh) smooth = growth->mesh;
        growth->mesh = facet(smooth, 1.2 * facts->radius_m);
    }
}

static void grow_alien(Growth *growth, const TarnPlantFacts *facts)
{
    int sides = (int[]){16, 10, 7, 5, 4}[growth->detail];
    for (int i = 0; i < (growth->detail < FIRST_SOLID ? 3 : 1); i++) {
        double size = 1 - 0.3 * i;
        double radius = 0.8 * facts->radius_m * size * size;
        Vector top = polar(i * golden_angle, 0.7 + 0.9 * i, 0.9 * facts->height_m * size);
        add_stem(growth, top, 0.34 * size, 0.16 * size, 0xa8c4bc);
        growth_lump(growth, top, vector(radius, radius, 0.36 * radius), MAX(sides / 2, 2), sides,
                    0.16, facts->canopy + 0x100810 + 0x180400 * (uint32_t)i);
        for (int k = 0; k < 7 && growth->detail < 2; k++) {
            Vector from = vector_step(top, polar(k * golden_angle, 0.75, -0.1), radius);
            Vector to = vector_step(from, vector(0, 0, -size), 1.2 + 0.5 * (k % 3));
            growth_tube(growth, (Vector[]){to, from}, (double[]){0.02, 0.04}, 2, 3, 0xa8c4bc);
            growth_lump(growth, to, vector(0.14, 0.14, 0.22), 3, 5, 0, 0x60f0d8);
        }
    }
}

static void grow(Growth *growth, TarnPlant plant)
{
    const TarnPlantFacts *facts = &tarn_plants[plant];
    Vector heart = vector(1.3, 0.3, 0.82 * facts->height_m);
    switch (plant) {
    case TARN_PLANT_CONIFER:
        grow_conifer(growth, facts);
        break;
    case TARN_PLANT_BROADLEAF:
        grow_crown(growth, facts, 0.22, 0.36, bark);
        break;
    case TARN_PLANT_BIRCH:
        grow_crown(growth, facts, 0.27, 0.15, 0xe8dcc0);
        break;
    case TARN_PLANT_SHRUB:
        grow_crown(growth, facts, -0.15, 0, bark);
        break;
    case TARN_PLANT_PALM:
        add_stem(growth, heart, 0.21, 0.14, 0x9a8468);
        add_fronds(growth, facts, heart, -0.2);
        break;
    case TARN_PLANT_FERN:
        add_fronds(growth, facts, vector(0, 0, -0.02), 0.75);
        break;
    case TARN_PLANT_CACTUS:
        grow_cactus(growth, facts);
        break;
    case TARN_PLANT_GRASS:
        grow_blades(growth, facts, 0.018, 0.7, NULL, vector(0, 0, 0));
        break;
    case TARN_PLANT_FLOWERS:
        grow_blades(growth, facts, 0.016, 0.5, (uint32_t[]){0xf4f0e0, 0xf0cc30, 0x9a6cd0},
                    vector(0.035, 0.035, 0.016));
        break;
    case TARN_PLANT_REEDS:
        grow_blades(growth, facts, 0.028, 0.22, (uint32_t[]){0x5a3c24, 0x6a4a2c, 0x50341e},
                    vector(0.025, 0.025, 0.14));
        break;
    case TARN_PLANT_ALIEN:
        grow_alien(growth, facts);
        break;
    default:
        grow_rock(growth, facts);
    }
}

TarnMesh *tarn_plant_build(TarnPlant plant, int detail)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7 + plant);
    Growth growth = {tarn_mesh_new(), random, detail};
    bool leafy = plant <= TARN_PLANT_SHRUB || plant == TARN_PLANT_FERN;
    bool cards = leafy && detail < FIRST_SOLID;
    bool blades = plant >= TARN_PLANT_GRASS && plant <= TARN_PLANT_REEDS;
    tarn_mesh_use(growth.mesh, cards ? foliage_texture() : NULL, cards || blades);
    grow(&growth, plant);
    tarn_mesh_measure(growth.mesh);
    return growth.mesh;
}

TarnResource *tarn_plant_mesh(TarnPlant plant)
{
    static TarnResource *meshes[TARN_PLANT_COUNT];
    if (g_once_init_enter(&meshes[plant]))
        g_once_init_leave(&meshes[plant], tarn_mesh_seal(tarn_plant_build(plant, 0)));
    return meshes[plant];
}

int tarn_plant_of_mesh(const TarnResource *mesh)
{
    for (int plant = 0; plant < TARN_PLANT_COUNT; plant++)
        if (tarn_key_equal(&tarn_plant_mesh((TarnPlant)plant)->digest, &mesh->digest))
            return plant;
    return -1;
}
