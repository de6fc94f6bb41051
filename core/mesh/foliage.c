#include "core/mesh/foliage.h"

#include "core/finish/detail.h"
#include "core/mesh/colour.h"

enum { CELL = 256, SIDE = 2 * CELL };

typedef struct {
    uint8_t *texels; /* of one cell, within the whole picture */
    GRand *random;
} Canvas;

static void put(Canvas *canvas, int x, int y, double grey, uint8_t alpha)
{
    uint8_t *texel = canvas->texels + 4 * ((size_t)y * SIDE + (size_t)x);
    texel[0] = texel[1] = tarn_unit_to_byte(grey);
    texel[2] = tarn_unit_to_byte(grey * (1.7 - 0.75 * grey)); /* light leaves are yellower */
    texel[3] = alpha;
}

/* A pointed leaf, in shares of the cell. An angle of 0 points to the card's tip. */
static void paint_leaf(Canvas *canvas, double x, double y, double angle, double length,
                       double width, double grey)
{
    double east = sin(angle);
    double north = cos(angle);
    int steps = (int)(length * CELL * 1.6) + 1;
    for (int i = 0; i <= steps; i++) {
        double along = (double)i / steps;
        int reach = (int)(width * CELL * 0.8 * sin(G_PI * pow(along, 0.75)));
        for (int k = -reach; k <= reach; k++) {
            int column = (int)((x + east * along * length) * CELL + north * k / 1.6);
            int row = (int)((y + north * along * length) * CELL - east * k / 1.6);
            if (MIN(column, row) > 3 && MAX(column, row) < CELL - 4)
                put(canvas, column, row, grey * (0.86 + 0.14 * along) * (k > 0 ? 1 : 0.93), 255);
        }
    }
}

static double any(Canvas *canvas, double low, double high)
{
    return g_rand_double_range(canvas->random, low, high);
}

static void paint_twig(Canvas *canvas, double x, double y, double angle, double length)
{
    for (int i = 0; i < (int)(length * 260); i++) {
        double along = i / 260.0;
        paint_leaf(canvas, x + sin(angle) * along, y + cos(angle) * along,
                   angle + (i % 2 ? 1 : -1) * any(canvas, 0.3, 0.9), any(canvas, 0.035, 0.06),
                   0.007, any(canvas, 0.62, 0.8) + 0.2 * along / length);
    }
}

static void paint_needles(Canvas *canvas)
{
    for (int i = 0; i < 26; i++) {
        double y = 0.04 + 0.031 * i;
        paint_twig(canvas, 0.5, y, (i % 2 ? 1 : -1) * any(canvas, 0.75, 1),
                   MIN(0.25 + 1.2 * y, 0.8 * (0.97 - y)) * any(canvas, 0.75, 1.05));
    }
    paint_twig(canvas, 0.5, 0.02, 0, 0.9);
}

static void paint_broad(Canvas *canvas)
{
    for (int i = 0; i < 190; i++) {
        double angle = any(canvas, 0, 2 * G_PI);
        double away = sqrt(any(canvas, 0, 1)) * (0.33 + 0.06 * sin(5 * angle));
        paint_leaf(canvas, 0.5 + away * sin(angle), 0.5 + away * cos(angle),
                   angle + any(canvas, -1, 1), any(canvas, 0.07, 0.11), 0.05,
                   any(canvas, 0.6, 0.8) + 0.001 * i);
    }
}

static void paint_frond(Canvas *canvas)
{
    for (int i = 0; i < 60; i++) {
        double y = 0.08 + 0.0135 * i;
        paint_leaf(canvas, 0.5, y, i % 2 ? 1.3 : -1.3, 0.48 * sin(0.5 + 2.6 * y), 0.024,
                   any(canvas, 0.78, 1));
    }
    paint_leaf(canvas, 0.5, -0.2, 0, 1.18, 0.035, 1);
}

static void paint_bark(Canvas *canvas)
{
    for (int i = 0; i < 500; i++)
        paint_leaf(canvas, any(canvas, 0, 1), any(canvas, -0.1, 1), any(canvas, -0.05, 0.05),
                   any(canvas, 0.03, 0.15), 0.02, any(canvas, 0.68, 1));
}

const TarnTexture *foliage_texture(void)
{
    static void (*const painters[])(Canvas *) = {paint_needles, paint_broad, paint_frond,
                                                 paint_bark};
    static TarnTexture texture;
    static gsize made;
    if (g_once_init_enter(&made)) {
        g_autofree uint8_t *rgba = g_malloc((size_t)4 * SIDE * SIDE);
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        for (size_t leaf = 0; leaf < G_N_ELEMENTS(painters); leaf++) {
            Canvas canvas = {rgba + (size_t)4 * CELL * (leaf % 2 + leaf / 2 * SIDE), random};
            for (int i = 0; i < CELL * CELL; i++)
                put(&canvas, i % CELL, i / CELL, 0.8, leaf == LEAF_BARK ? 255 : 0);
            painters[leaf](&canvas);
        }
        texture = tarn_texture_of_picture(rgba, SIDE, SIDE);
        texture.cut_out = true;
        g_once_init_leave(&made, 1);
    }
    return &texture;
}

static void paint_stone(float u, float v, uint8_t texel[4])
{
    float grey = 0.84f;
    for (int octave = 0; octave < 6; octave++)
        grey += 0.055f * tarn_tiling_noise(u, v, 4 << octave, (uint32_t)octave);
    float vein = fabsf(tarn_tiling_noise(u, v, 3, 7) + 0.3f * tarn_tiling_noise(u, v, 13, 8));
    float lichen = CLAMP(6 * (tarn_tiling_noise(u, v, 5, 9) + 4 * (grey - 0.84f) - 0.4f), 0, 1);
    grey *= MIN(0.72f + 10 * vein + MAX(tarn_tiling_noise(u, v, 4, 10), 0), 1);
    for (int c = 0; c < 3; c++)
        texel[c] = tarn_unit_to_byte(grey + lichen * (float[]){0.03f, 0.06f, -0.08f}[c]);
    texel[3] = 255;
}

const TarnTexture *stone_texture(void)
{
    static TarnTexture texture;
    static gsize made;
    if (g_once_init_enter(&made)) {
        g_autofree uint8_t *rgba = g_malloc((size_t)4 * CELL * CELL);
        for (size_t y = 0; y < CELL; y++)
            for (size_t x = 0; x < CELL; x++)
                paint_stone((float)x / CELL, (float)y / CELL, rgba + 4 * (y * CELL + x));
        texture = tarn_texture_of_picture(rgba, CELL, CELL);
        g_once_init_leave(&made, 1);
    }
    return &texture;
}

Vector growth_direction(Growth *growth)
{
    double z = growth_between(growth, -1, 1);
    double angle = growth_between(growth, 0, 2 * G_PI);
    return vector(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

guint growth_vertex(Growth *growth, Vector at, Vector normal, uint32_t colour, double shade,
                    Leaf leaf, double u, double v)
{
    double margin = leaf == LEAF_BARK ? 0.25 : 0; /* or a mipmap would eat into a trunk */
    TarnVertex vertex = {.uv = {(float)(((leaf & 1) + margin + u * (1 - 2 * margin)) / 2),
                                (float)(((leaf >> 1) + margin + v * (1 - 2 * margin)) / 2)},
                         .colour[3] = 255};
    for (int c = 0; c < 3; c++)
        vertex.colour[c] = tarn_unit_to_byte((colour >> (16 - 8 * c) & 255) * shade / 255);
    vector_store(at, vertex.at);
    vector_store(vector_unit(normal), vertex.normal);
    return tarn_mesh_add_vertex(growth->mesh, &vertex);
}

static void join_rows(TarnMesh *mesh, guint first, int rows, int columns)
{
    for (guint row = 0; row + 1 < (guint)rows; row++)
        for (guint column = 0; column + 1 < (guint)columns; column++) {
            guint a = first + row * (guint)columns + column;
            guint b = a + (guint)columns;
            const guint corners[2][3] = {{a, a + 1, b + 1}, {a, b + 1, b}};
            for (int i = 0; i < 2; i++) { /* a row may have shrunk to a point */
                Vector p = VECTOR(tarn_mesh_vertex(mesh, i ? b : a)->at);
                Vector q = VECTOR(tarn_mesh_vertex(mesh, (i ? b : a) + 1)->at);
                if (vector_length(vector_minus(p, q)) > 1e-5)
                    tarn_mesh_add_triangle(mesh, corners[i][0], corners[i][1], corners[i][2]);
            }
        }
}

void growth_tube(Growth *growth, const Vector *places, const double *radii_m, int count, int sides,
                 uint32_t colour)
{
    guint first = growth->mesh->vertices->len;
    for (int i = 0; i < count; i++) {
        int before = MAX(i - 1, 0);
        int after = MIN(i + 1, count - 1);
        Vector step = vector_minus(places[after], places[before]);
        Vector along = vector_unit(step);
        Vector left = vector_unit(vector_cross(along, vector(0.13, 0.99, 0)));
        double lean = (radii_m[before] - radii_m[after]) / vector_length(step);
        for (int k = 0; k <= sides; k++) {
            double angle = 2 * G_PI * (k % sides) / sides;
            Vector out =
                vector_step(vector_times(left, cos(angle)), vector_cross(along, left), sin(angle));
            growth_vertex(growth, vector_step(places[i], out, radii_m[i]),
                          vector_step(out, along, lean), colour, 0.8 + 0.2 * i / (count - 1),
                          LEAF_BARK, (double)k / sides, i % 2);
        }
    }
    join_rows(growth->mesh, first, count, sides + 1);
}

void growth_lump(Growth *growth, Vector centre, Vector radii_m, int rings, int sides, double rough,
                 uint32_t colour)
{
    guint first = growth->mesh->vertices->len;
    Vector phase = vector_times(growth_direction(growth), 9);
    for (int i = 0; i <= rings; i++)
        for (int k = 0; k <= sides; k++) {
            double tilt = G_PI * i / rings;
            double angle = 2 * G_PI * (k % sides + 0.5 * i) / sides;
            Vector out = vector(sin(tilt) * cos(angle), sin(tilt) * sin(angle), -cos(tilt));
            double dent =
                sin(4 * out.x + phase.x) * sin(4 * out.y + phase.y) * sin(3 * out.z + phase.z);
            Vector at = centre;
            Vector normal = out;
            for (int axis = 0; axis < 3; axis++) {
                at.v[axis] += out.v[axis] * radii_m.v[axis] * (1 + rough * dent);
                normal.v[axis] /= radii_m.v[axis];
            }
            growth_vertex(growth, at, normal, colour, 0.84 + 0.16 * out.z + 0.4 * rough * dent,
                          LEAF_BARK, (double)k / sides, (double)i / rings);
        }
    join_rows(growth->mesh, first, rings + 1, sides + 1);
}

void growth_card(Growth *growth, const Vector *places, int count, Vector half, double droop_m,
                 Leaf leaf, uint32_t colour)
{
    guint first = growth->mesh->vertices->len;
    double shade = growth_between(growth, 0.9, 1.1);
    Vector own = vector_times(growth_direction(growth), 0.35);
    for (int i = 0; i < count; i++)
        for (int side = -1; side<2; side += droop_m> 0 ? 1 : 2) {
            Vector at = vector_step(places[i], half, side);
            at.z -= side ? droop_m : 0;
            Vector out = vector_minus(at, growth->crown);
            for (int axis = 0; axis < 3; axis++)
                out.v[axis] /= growth->crown_m.v[axis];
            double depth = 0.62 + 0.38 * MIN(vector_length(out), 1) + 0.08 * out.z;
            out = vector_step(vector_step(vector_unit(out), own, 1), vector(0, 0, 1), 0.45);
            growth_vertex(growth, at, out, colour, shade * depth, leaf, 0.5 + 0.5 * side,
                          (double)i / (count - 1));
        }
    join_rows(growth->mesh, first, count, droop_m > 0 ? 3 : 2);
}
