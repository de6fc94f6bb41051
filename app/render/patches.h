/* The terrain's mesh: one square patch, drawn at many places and sizes, finer near the eye.
 * A patch morphs into the next coarser before they meet, so there are no cracks (Strugar 2010). */
#pragma once

#include "app/render/gl.h"
#include "app/render/renderer.h"

typedef struct {
    GLuint vertex_array, buffers[3];
    int index_count;
} TarnPatches;

void tarn_patches_init(TarnPatches *patches);
void tarn_patches_clear(TarnPatches *patches);

/* How near, in its own widths, a patch must be to split, for cells of this size on the screen. */
float tarn_patches_reach(int screen_height, float cell_pixels);

void tarn_patches_draw(TarnPatches *patches, const TarnFrame *frame, mat4 matrix, float reach);
