#include "core/mesh/growth.h"

#include "core/mesh/colour.h"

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
