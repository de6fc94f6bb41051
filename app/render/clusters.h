/* Instances, sorted into small groups of neighbours with the same mesh, so that a frame can weigh a
 * million of them by looking at a few thousand. */
#pragma once

#include "app/render/models.h"

enum { TARN_CLUSTER_MOST = 256 }; /* as in cull.comp */

/* As instance.vert and cull.comp read it. */
typedef struct {
    float at[3], stands; /* 1 if it stands on its own origin */
    float rotation[4];
    float scale[3], unused;
    float tint[3], rank; /* from 0 to 1: the higher, the sooner it is thinned out */
} TarnInstanceRow;

typedef struct {
    float sphere[4];       /* round all of its meshes, in the world */
    float least_m, most_m; /* of its meshes' radii */
    guint first, count;
    TarnModel *model;
} TarnCluster;

typedef struct {
    GArray *clusters;
    TarnInstanceRow *rows;
    float (*spheres)[4]; /* round each row's mesh */
    guint count;
} TarnClusters;

/* Of a list of TarnShapes. It says which models are in use, and which of them are crowds. */
void tarn_clusters_make(TarnClusters *clusters, const GPtrArray *points, TarnModels *models);
void tarn_clusters_clear(TarnClusters *clusters);

static inline TarnCluster *tarn_cluster_at(const TarnClusters *clusters, guint index)
{
    return &g_array_index(clusters->clusters, TarnCluster, index);
}
