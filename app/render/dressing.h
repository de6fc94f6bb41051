/* The materials' weights, detail textures and numbers, for materials.glsl. */
#pragma once

#include "app/render/programs.h"
#include "app/render/renderer.h"

typedef struct {
    GLuint textures[3]; /* for the units WEIGHTS, TONES and RELIEFS */
    TarnKey held_weights, held_details;
} TarnDressing;

void tarn_dressing_clear(TarnDressing *dressing);

/* Whether it is worth drawing, if it shows on ground that faces the eye up to so far off. */
bool tarn_dressing_shows(const TarnFrame *frame, float reach_m);

/* Binds the textures, and sets the uniforms of the program in use. */
void tarn_dressing_use(TarnDressing *dressing, const TarnScene *scene, GLuint program);
