/* Lighter versions of a mesh, for when it is small on the screen. They share its vertices. */
#pragma once

#include "core/mesh/mesh.h"

enum { TARN_LEVELS = 7 };

typedef struct {
    guint first, count; /* of the indices */
} TarnIndexRun;

/* Level 0 is the mesh itself, and each further one suits half the radius in pixels. */
int tarn_level_for(float radius_pixels);

float tarn_mesh_radius_m(const TarnMesh *mesh);

/* Appends a part's indices for all levels. Two levels may share a run. */
void tarn_levels_make(const TarnMesh *mesh, const TarnMeshPart *part, GArray *indices,
                      TarnIndexRun runs[TARN_LEVELS]);
