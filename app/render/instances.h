/* A scene's points, drawn as instances of their meshes. */
#pragma once

#include "app/render/camera.h"
#include "app/render/models.h"

typedef struct {
    float sphere[4]; /* round its mesh, in the world */
    const TarnInstance *instance;
    TarnModel *model;
} TarnPlaced;

typedef struct {
    TarnModels *models;
    GArray *shapes; /* the scene's, held */
    GArray *placed;
    GLuint buffer;
} TarnInstances;

void tarn_instances_init(TarnInstances *instances);
void tarn_instances_clear(TarnInstances *instances);
bool tarn_instances_update(TarnInstances *instances, const TarnScene *scene); /* true if changed */

/* A view to draw them for. */
typedef struct {
    mat4 matrix; /* from a point relative to origin, to clip space */
    vec3 origin;
    float pixels_per_m; /* at a metre from the origin, or anywhere if it is parallel */
    bool parallel;
    double most_triangles; /* beyond that, lighter meshes are drawn, and small ones left out */
    GLuint programs[2];    /* for parts without a texture and with one; their uniforms are set */
} TarnSight;

/* Whether a sphere relative to the frustum's origin reaches into it. */
bool tarn_frustum_meets(vec4 planes[6], vec3 centre, float radius);

/* Textures go to the active unit. */
void tarn_instances_draw(TarnInstances *instances, TarnSight *sight);
