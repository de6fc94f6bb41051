#include "nodes/objects/kit.h"

#include "core/mesh/solids.h"

enum {
    TIMBER = 0x80674a,
    OLD_TIMBER = 0x6b5c49,
    STEEL = 0xaeb3b6,
    RAIL_STEEL = 0x8d8580,
    SLEEPER = 0x4a3c30,
    BALLAST = 0x6d6a64,
    CONCRETE = 0xa9a59c,
    DARK_CONCRETE = 0x8b8881,
    MASONRY = 0x9a8b76,
    COPING = 0xb3a894,
    DARKNESS = 0x08080a,
};

enum { PIECE_M = 6, ARCH_STEPS = 10 };

const TarnChoice tarn_kit_pieces[] = {{"file", N_("From a file")},
                                      {"nothing", N_("Nothing")},
                                      {"asphalt", N_("Road surface")},
                                      {"gravel", N_("Gravel surface")},
                                      {"rails", N_("Rails on ballast")},
                                      {"sleepers", N_("Sleepers")},
                                      {"fence", N_("Fence")},
                                      {"broken_fence", N_("Broken fence")},
                                      {"guard_rail", N_("Guard rail")},
                                      {"pole", N_("Pole")},
                                      {"lamp", N_("Street lamp")},
                                      {"deck", N_("Bridge deck")},
                                      {"pier", N_("Bridge pier")},
                                      {"viaduct", N_("Viaduct arch")},
                                      {"viaduct_pier", N_("Viaduct pier")},
                                      {"portal", N_("Tunnel portal")},
                                      {"lining", N_("Tunnel lining")},
                                      {0}};

bool tarn_kit_follows_width(KitPiece piece)
{
    return piece == KIT_ASPHALT || piece == KIT_GRAVEL || piece >= KIT_DECK;
}

/* Surfaces are painted, since thin lines of geometry would flicker from afar. */

typedef void (*Painter)(double across_m, double along_m, double width_m, double rgb[3]);

static void blend(double rgb[3], uint32_t colour, double share)
{
    for (int c = 0; c < 3; c++)
        rgb[c] += ((colour >> (16 - 8 * c) & 255) - rgb[c]) * CLAMP(share, 0, 1);
}

static double stripe(double from_middle_m, double width_m)
{
    return (width_m / 2 - fabs(from_middle_m)) / 0.04 + 0.5;
}

static void paint_asphalt(double across_m, double along_m, double width_m, double rgb[3])
{
    double lanes = width_m < 4.75 ? 1 : 2 * MAX(floor(width_m / 7), 1);
    double lane_m = (width_m - 0.8) / lanes;
    double from_line_m = remainder(across_m + (lanes == 1 ? lane_m / 2 : 0), lane_m);
    double from_edge_m = width_m / 2 - fabs(across_m);
    bool dashed = along_m > 1.5 && along_m < 4.5;
    blend(rgb, 0x5c5c5e, 1);
    blend(rgb, 0x4f4f52, 1 - fabs(lane_m / 2 - fabs(from_line_m) - 0.8) / 0.5); /* tyres' wear */
    if (from_edge_m < 1 || dashed || (lanes > 2 && fabs(across_m) < 1))
        blend(rgb, 0xd8d6cc, stripe(from_line_m, 0.14));
    blend(rgb, 0x7a746a, stripe(from_edge_m, 0.24));
}

static void paint_gravel(double across_m, double along_m, double width_m, double rgb[3])
{
    double from_rut_m = fabs(fabs(across_m) - (width_m > 2.2 ? 0.8 : 0));
    blend(rgb, 0x7f7558, 1);
    blend(rgb, 0xa2937a, 1.5 - from_rut_m / 0.4);
}

static void add_surface(TarnMesh *mesh, double width_m, Painter paint)
{
    enum { ACROSS = 256, ALONG = 64 };
    g_autofree uint8_t *rgba = g_malloc((size_t)4 * ACROSS * ALONG);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < ACROSS * ALONG; i++) {
        int row = i / ACROSS;
        double rgb[3] = {0};
        paint(((i % ACROSS + 0.5) / ACROSS - 0.5) * width_m, (row + 0.5) / ALONG * PIECE_M, width_m,
              rgb);
        double grain = g_rand_double_range(random, 0.95, 1.05);
        for (int c = 0; c < 4; c++)
            rgba[4 * i + c] = c == 3 ? 255 : (uint8_t)(rgb[c] * grain);
    }
    tarn_mesh_use_picture(mesh, rgba, ACROSS, ALONG);
    double half = width_m / 2; /* its edges dip into the ground, so that no gap shows */
    TarnCorner section[] = {{-half - 0.3, -0.4}, {-half, 0.03}, {half, 0.03}, {half + 0.3, -0.4}};
    for (int i = 0; i < 3; i++) {
        TarnCorner a = section[i];
        TarnCorner b = section[i + 1];
        tarn_mesh_add_quad(mesh, vector(0, a.x, a.y), vector(PIECE_M, a.x, a.y),
                           vector(PIECE_M, b.x, b.y), vector(0, b.x, b.y), 0xffffff);
    }
    for (guint i = 0; i < mesh->vertices->len; i++) {
        TarnVertex *vertex = tarn_mesh_vertex(mesh, i);
        vertex->uv[0] = (float)CLAMP(vertex->at[1] / width_m + 0.5, 0.5 / ACROSS, 1 - 0.5 / ACROSS);
        vertex->uv[1] = vertex->at[0] / PIECE_M;
    }
}

/* A rectangle drawn out along x. */
static void add_bar(TarnMesh *mesh, double length_m, TarnCorner low, TarnCorner high,
                    uint32_t colour)
{
    tarn_mesh_add_extrusion(mesh, (TarnCorner[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4, 0,
                            length_m, true, colour);
}

static void add_rails(TarnMesh *mesh)
{
    static const double half_gauge_m = 0.7525; /* to the middle of a standard-gauge rail */
    TarnCorner bank[] = {{-2.4, -0.3}, {2.4, -0.3}, {1.6, 0.3}, {-1.6, 0.3}};
    tarn_mesh_add_extrusion(mesh, bank, 4, 0, PIECE_M, false, BALLAST);
    for (int side = -1; side < 2; side += 2)
        add_bar(mesh, PIECE_M, (TarnCorner){side * half_gauge_m - 0.035, 0.34},
                (TarnCorner){side * half_gauge_m + 0.035, 0.52}, RAIL_STEEL);
}

static void add_sleepers(TarnMesh *mesh)
{
    add_bar(mesh, 3, (TarnCorner){-0.05, 0.1}, (TarnCorner){0.05, 0.2},
            BALLAST); /* sets its length */
    for (int i = 0; i < 5; i++)
        tarn_mesh_add_box(mesh, vector(0.17 + 0.6 * i, -1.3, 0.2),
                          vector(0.43 + 0.6 * i, 1.3, 0.37), SLEEPER);
}

static void add_fence(TarnMesh *mesh, bool broken)
{
    uint32_t colour = broken ? OLD_TIMBER : TIMBER;
    tarn_mesh_add_box(mesh, vector(0, -0.06, -0.7), vector(0.12, 0.06, 1.25), colour);
    for (int i = 0; i < 3; i++) {
        double z = 0.35 + 0.37 * i;
        Vector end = !broken || i == 0 ? vector(2.5, 0, z)
                     : i == 1          ? vector(0.7, 0, z - 0.04)
                                       : vector(2.2, 0.25, 0.05);
        tarn_mesh_add_beam(mesh, vector(0.1, 0, z), end, 0.04, 0.13, colour);
    }
}

static void add_guard_rail(TarnMesh *mesh)
{
    TarnCorner beam[] = {{0, 0.44}, {0, 0.76}, {-0.08, 0.69}, {-0.02, 0.6}, {-0.08, 0.51}};
    tarn_mesh_add_extrusion(mesh, beam, G_N_ELEMENTS(beam), 0, 4, false, STEEL);
    tarn_mesh_add_box(mesh, vector(1.95, 0, -0.9), vector(2.05, 0.12, 0.74), DARK_CONCRETE);
}

static void add_pole(TarnMesh *mesh)
{
    tarn_mesh_add_cylinder(mesh, vector(0, 0, -1.5), vector(0, 0, 8), 0.15, 0.1, 8, OLD_TIMBER);
    tarn_mesh_add_beam(mesh, vector(0.1, -0.9, 7.4), vector(0.1, 0.9, 7.4), 0.1, 0.12, OLD_TIMBER);
    for (int side = -1; side < 2; side += 2)
        tarn_mesh_add_cylinder(mesh, vector(0.1, side * 0.75, 7.45), vector(0.1, side * 0.75, 7.68),
                               0.06, 0.04, 5, 0xdedcd2);
}

static void add_lamp(TarnMesh *mesh)
{
    tarn_mesh_add_cylinder(mesh, vector(0, 0, -1), vector(0, 0, 7), 0.1, 0.06, 8, STEEL);
    tarn_mesh_add_beam(mesh, vector(0, 0, 6.95), vector(0, -1.5, 7.3), 0.07, 0.07, STEEL);
    tarn_mesh_add_beam(mesh, vector(0, -1.4, 7.28), vector(0, -2.1, 7.34), 0.3, 0.13, 0xe6e4da);
}

/* A footbridge is much lighter than a road's. */
static double heft(double width_m)
{
    return CLAMP(width_m / 7, 0.35, 1.3);
}

static void add_parapets(TarnMesh *mesh, double length_m, double inner_m, double outer_m,
                         uint32_t colour)
{
    for (int side = -1; side < 2; side += 2)
        add_bar(mesh, length_m, (TarnCorner){side * inner_m, -0.45},
                (TarnCorner){side * outer_m, 0.95}, colour);
}

static void add_deck(TarnMesh *mesh, double width_m)
{
    double edge = width_m / 2 + 0.5 * heft(width_m);
    double depth = 0.45 + 1.6 * heft(width_m);
    TarnCorner girder[] = {
        {-edge, -0.03},        {-edge, -0.45},       {-0.62 * edge, -0.45 - depth / 8},
        {-0.5 * edge, -depth}, {0.5 * edge, -depth}, {0.62 * edge, -0.45 - depth / 8},
        {edge, -0.45},         {edge, -0.03}};
    tarn_mesh_add_extrusion(mesh, girder, G_N_ELEMENTS(girder), 0, PIECE_M, false, DARK_CONCRETE);
    add_parapets(mesh, PIECE_M, edge, edge + 0.3 * heft(width_m), CONCRETE);
}

/* It hangs from its origin, to be stretched down to the ground, and widens by the batter. */
static void add_pier(TarnMesh *mesh, double half_length_m, double half_width_m, double batter,
                     uint32_t colour)
{
    tarn_mesh_add_box(mesh, vector(-half_length_m, -half_width_m, -20),
                      vector(half_length_m, half_width_m, 0), colour);
    for (guint i = 0; i < mesh->vertices->len; i++) {
        float *at = tarn_mesh_vertex(mesh, i)->at;
        for (int axis = 0; axis < 2 && at[2] < 0; axis++)
            at[axis] *= (float)(1 + batter);
    }
}

/* Half an ellipse, as (across, up), from its left foot to its right. */
static TarnCorner on_arch(int step, double half_span_m, double spring_m, double rise_m)
{
    double angle = G_PI * step / ARCH_STEPS;
    return (TarnCorner){-half_span_m * cos(angle), spring_m + rise_m * sin(angle)};
}

static void add_viaduct(TarnMesh *mesh, double width_m)
{
    double edge = width_m / 2 + 0.4;
    double radius = KIT_ARCH_M / 2.0 - 1.2;
    TarnCorner wall[ARCH_STEPS + 5] = {{radius + 1.2, -radius - 1.6},
                                       {radius + 1.2, -0.03},
                                       {-radius - 1.2, -0.03},
                                       {-radius - 1.2, -radius - 1.6}};
    for (int i = 0; i <= ARCH_STEPS; i++)
        wall[4 + i] = on_arch(i, radius, -radius - 1.6, radius);
    tarn_mesh_add_extrusion(mesh, wall, G_N_ELEMENTS(wall), -edge, edge, true, MASONRY);
    TarnInstance across = TARN_PLAIN_INSTANCE;
    across.at[0] = KIT_ARCH_M / 2.0;
    tarn_instance_turn(&across, G_PI / 2);
    tarn_mesh_place(mesh, 0, &across);
    add_parapets(mesh, KIT_ARCH_M, edge - 0.2, edge + 0.25, COPING);
}

enum { BORE_CORNERS = ARCH_STEPS + 3 };

/* Returns its height. */
static double find_bore(double width_m, TarnCorner bore[BORE_CORNERS])
{
    double half = width_m / 2 + 0.7 * heft(width_m);
    double spring = MIN(1.2 + 0.5 * width_m, 3.4);
    double rise = MIN(half, 3.6);
    bore[0] = (TarnCorner){-half, -2};
    for (int i = 0; i <= ARCH_STEPS; i++)
        bore[1 + i] = on_arch(i, half, spring, rise);
    bore[BORE_CORNERS - 1] = (TarnCorner){half, -2};
    return spring + rise;
}

static void add_lining(TarnMesh *mesh, double width_m)
{
    TarnCorner bore[BORE_CORNERS];
    find_bore(width_m, bore);
    for (int i = 1; i < BORE_CORNERS; i++)
        tarn_mesh_add_quad(mesh, vector(0, bore[i].x, bore[i].y),
                           vector(PIECE_M, bore[i].x, bore[i].y),
                           vector(PIECE_M, bore[i - 1].x, bore[i - 1].y),
                           vector(0, bore[i - 1].x, bore[i - 1].y), DARK_CONCRETE);
}

/* A headwall, and a hood that reaches back into the hill. A height field has no hollow, so a dark
 * face closes the mouth. */
static void add_portal(TarnMesh *mesh, double width_m)
{
    TarnCorner outline[BORE_CORNERS + 6];
    double top = find_bore(width_m, outline) + 1.3 * heft(width_m);
    double half = outline[BORE_CORNERS - 1].x;
    double shoulder = half + 1.2 * heft(width_m);
    double wing = shoulder + 0.6 * top;
    TarnCorner wall[] = {{wing, -2},       {wing, 0.35 * top},  {shoulder, top},
                         {-shoulder, top}, {-wing, 0.35 * top}, {-wing, -2}};
    for (size_t i = 0; i < G_N_ELEMENTS(wall); i++)
        outline[BORE_CORNERS + i] = wall[i];
    tarn_mesh_add_extrusion(mesh, outline, G_N_ELEMENTS(outline), -1.5, 0, true, CONCRETE);
    tarn_mesh_add_box(mesh, vector(-1.8, -shoulder - 0.2, top),
                      vector(0.2, shoulder + 0.2, top + 0.4), COPING);
    TarnCorner hood[] = {{-shoulder, -2},         {shoulder, -2},           {shoulder, 0.7 * top},
                         {half * 0.7, top - 0.4}, {-half * 0.7, top - 0.4}, {-shoulder, 0.7 * top}};
    tarn_mesh_add_extrusion(mesh, hood, G_N_ELEMENTS(hood), 0, 2 * top, false, DARK_CONCRETE);
    Vector mouth[BORE_CORNERS];
    for (int i = 0; i < BORE_CORNERS; i++)
        mouth[i] = vector(-0.2, outline[i].x, outline[i].y);
    tarn_mesh_add_face(mesh, mouth, BORE_CORNERS, DARKNESS);
}

TarnMesh *tarn_kit_make(KitPiece piece, double width_m)
{
    static void (*const fitted[])(TarnMesh *, double) = {[KIT_DECK] = add_deck,
                                                         [KIT_VIADUCT] = add_viaduct,
                                                         [KIT_PORTAL] = add_portal,
                                                         [KIT_LINING] = add_lining};
    static void (*const plain[])(TarnMesh *) = {[KIT_RAILS] = add_rails,
                                                [KIT_SLEEPERS] = add_sleepers,
                                                [KIT_GUARD_RAIL] = add_guard_rail,
                                                [KIT_POLE] = add_pole,
                                                [KIT_LAMP] = add_lamp};
    if (piece <= KIT_NOTHING)
        return NULL;
    TarnMesh *mesh = tarn_mesh_new();
    if (piece == KIT_ASPHALT || piece == KIT_GRAVEL)
        add_surface(mesh, width_m, piece == KIT_ASPHALT ? paint_asphalt : paint_gravel);
    else if (piece == KIT_FENCE || piece == KIT_BROKEN_FENCE)
        add_fence(mesh, piece == KIT_BROKEN_FENCE);
    else if (piece == KIT_PIER)
        add_pier(mesh, 0.9 * heft(width_m), 0.25 * width_m, 0.25, CONCRETE);
    else if (piece == KIT_VIADUCT_PIER)
        add_pier(mesh, 1.2, width_m / 2 + 0.5, 0.35, MASONRY);
    else if (tarn_kit_follows_width(piece))
        fitted[piece](mesh, width_m);
    else
        plain[piece](mesh);
    tarn_mesh_measure(mesh);
    return mesh;
}
