/* Simple solids, added to a mesh, for things that need no asset. A colour is sRGB as 0xrrggbb.
 * To turn or move some of them, see tarn_mesh_place. */
#pragma once

#include "core/mesh/mesh.h"
#include "core/mesh/vector.h"

/* Flat and convex, anticlockwise as seen from outside. */
void tarn_mesh_add_face(TarnMesh *mesh, const Vector *corners, guint count, uint32_t colour);

static inline void tarn_mesh_add_quad(TarnMesh *mesh, Vector a, Vector b, Vector c, Vector d,
                                      uint32_t colour)
{
    tarn_mesh_add_face(mesh, (Vector[]){a, b, c, d}, 4, colour);
}

void tarn_mesh_add_box(TarnMesh *mesh, Vector low, Vector high, uint32_t colour);

/* A box from the middle of one end to that of the other, with its width level. */
void tarn_mesh_add_beam(TarnMesh *mesh, Vector from, Vector to, double width_m, double height_m,
                        uint32_t colour);

/* Any simple outline in the y-z plane, given as (y, z), drawn out along x. Ends are optional. */
void tarn_mesh_add_extrusion(TarnMesh *mesh, const TarnCorner *outline, guint count, double from_m,
                             double to_m, bool ends, uint32_t colour);

/* Closed. With eight sides or more it is shaded smoothly. The two radii may differ. */
void tarn_mesh_add_cylinder(TarnMesh *mesh, Vector from, Vector to, double from_radius_m,
                            double to_radius_m, int sides, uint32_t colour);

static inline void tarn_mesh_add_cone(TarnMesh *mesh, Vector base, Vector tip, double radius_m,
                                      int sides, uint32_t colour)
{
    tarn_mesh_add_cylinder(mesh, base, tip, radius_m, 0, sides, colour);
}

typedef struct {
    Vector low, high;  /* from a corner of the walls' top to the opposite one, at ridge height */
    bool along_y;      /* the ridge's direction; otherwise it runs along x */
    double hip_m;      /* how far the ridge stops short of each end: 0 has gables, much a pyramid */
    double overhang_m; /* beyond the walls, where it also has an underside */
    uint32_t colour, gable_colour;
} TarnRoof;

void tarn_mesh_add_roof(TarnMesh *mesh, const TarnRoof *roof);
