/* Which clusters a view holds, and how much to thin them so that it stays within its triangles. */
#pragma once

#include "app/render/clusters.h"

#include <cglm/cglm.h>

/* A view to draw instances for. */
typedef struct {
    mat4 matrix; /* from a point relative to origin, to clip space */
    vec3 origin;
    float pixels_per_m; /* at a metre from the origin, or anywhere if it is parallel */
    bool parallel;
    /* Of single meshes and of crowds. Beyond that, meshes get lighter and small ones drop out. */
    double most_triangles[2];
    float farthest_m; /* for crowds; 0 leaves that to their sizes */
    vec2 world_m; /* if the terrain, whose heights are in the first texture unit, hides things */
    /* By whether it is a plant, and whether the part has a texture. Their uniforms are set. */
    GLuint programs[2][2];
} TarnSight;

/* One cluster in view, as cull.comp reads it. */
typedef struct {
    guint first, count;
    guint batch;        /* of its model's level 0. Each level of each model is a batch. */
    guint levels;       /* the finest that it may need, and 256 times the coarsest */
    float least_pixels; /* the radius below which a mesh is left out */
    float spread;       /* that of rank 1 is this much greater, as a share */
    float shrink;       /* levels are chosen as if the picture were this much smaller */
    float unused;
} TarnJob;

typedef struct {
    vec4 planes[6];
    GArray *jobs;
    guint batches;
    guint *starts;      /* by batch, and one more: room for all the rows that it may get */
    float least_pixels; /* of a crowd */
} TarnPlan;

/* It uploads the models in view. */
void tarn_plan_make(TarnPlan *plan, const TarnClusters *clusters, TarnModels *models,
                    TarnSight *sight);
void tarn_plan_clear(TarnPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TarnPlan, tarn_plan_clear)

/* Whether a sphere relative to the frustum's origin reaches into it. */
bool tarn_frustum_meets(vec4 planes[6], vec3 centre, float radius);
