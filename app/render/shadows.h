/* The shadows that instances cast: a depth map from the sun, fitted round the nearer ones in view
 * and kept for as long as it serves. The terrain's own shadows come with the scene. */
#pragma once

#include "app/render/instances.h"
#include "app/render/renderer.h"

typedef struct {
    GLuint framebuffer, texture;
    int side;
    vec3 sun, box[2]; /* what it holds, in the sun's axes */
    bool valid;
    bool hasty;  /* it was drawn for a moving view, and so may lack some */
    mat4 matrix; /* from the world to clip space */
    float texel_m;
} TarnShadows;

void tarn_shadows_clear(TarnShadows *shadows);

/* Returns whether it needs drawing anew, with its matrix, for this view. */
bool tarn_shadows_fit(TarnShadows *shadows, const TarnInstances *instances, const TarnFrame *frame,
                      mat4 view, vec3 sun);

/* Binds it as the framebuffer, cleared. It may bind its texture to the active unit. */
void tarn_shadows_bind(TarnShadows *shadows);
