/* What the built-in plants are made of: tubes, lumps, and cards cut out of one grey picture. */
#pragma once

#include "core/mesh/foliage.h"
#include "core/mesh/vector.h"

/* A mesh being grown. Its crown is an ellipsoid: leaves are lit as that is, and darker within. */
typedef struct {
    TarnMesh *mesh;
    GRand *random;
    int detail;
    Vector crown, crown_m;
} Growth;

static inline double growth_between(Growth *growth, double low, double high)
{
    return g_rand_double_range(growth->random, low, high);
}

Vector growth_direction(Growth *growth); /* any, of length 1 */

/* shade multiplies the colour. u and v run from 0 to 1 across the leaf's part of the picture. */
guint growth_vertex(Growth *growth, Vector at, Vector normal, uint32_t colour, double shade,
                    Leaf leaf, double u, double v);

/* Through count places, with a radius at each. */
void growth_tube(Growth *growth, const Vector *places, const double *radii_m, int count, int sides,
                 uint32_t colour);

/* An ellipsoid, dented by up to rough of its radii, and darker below. */
void growth_lump(Growth *growth, Vector centre, Vector radii_m, int rings, int sides, double rough,
                 uint32_t colour);

/* Through count places from its stalk to its tip, reaching half to either side. With a droop, its
 * edges hang that much lower than its midrib. */
void growth_card(Growth *growth, const Vector *places, int count, Vector half, double droop_m,
                 Leaf leaf, uint32_t colour);
