/* Points, drawn as instances of their meshes. */
#pragma once

#include "app/render/camera.h"
#include "app/render/cull.h"

typedef struct {
    TarnModels *models;
    TarnKey held;
    TarnClusters clusters;
    TarnCull cull;
} TarnInstances;

void tarn_instances_init(TarnInstances *instances);
void tarn_instances_clear(TarnInstances *instances);
bool tarn_instances_update(TarnInstances *instances, const TarnScene *scene); /* true if changed */
void tarn_instances_set(TarnInstances *instances, const GPtrArray *points);   /* of TarnShapes */

/* Textures go to the active unit. Returns the radius in pixels below which no member of a crowd was
 * drawn; above twice that, all were. */
float tarn_instances_draw(TarnInstances *instances, TarnSight *sight);
