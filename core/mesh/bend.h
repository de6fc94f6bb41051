/* Bending a mesh along a curve. Joints are spread evenly along its x axis, from one end of its
 * bounds to the other, and each vertex follows the two nearest. That is linear blend skinning, so
 * an engine that is given the joints makes the same shape. */
#pragma once

#include "core/mesh/mesh.h"

enum { TARN_MOST_JOINTS = 33 };

double tarn_joint_x(const TarnMesh *source, guint joints, guint joint);

/* The joint before x, and the weight of the one after. */
guint tarn_joint_before(const TarnMesh *source, guint joints, double x, double *weight);

/* A copy of a measured mesh with its triangles cut at each joint, so that it can bend there. */
TarnMesh *tarn_mesh_slice(const TarnMesh *source, guint joints);

/* Appends a bent copy. A pose places the source as if its origin lay at that joint. */
void tarn_mesh_bend(TarnMesh *mesh, const TarnMesh *source, const TarnInstance *poses,
                    guint joints);

/* A sealed mesh of as many bent copies as there are poses for, which remembers them. */
TarnResource *tarn_mesh_bend_all(TarnResource *source, guint joints, GArray *poses);

/* The straight copy whose ends lie where the bent one's do. */
TarnInstance tarn_bend_chord(const TarnMesh *source, const TarnInstance *poses, guint joints);
