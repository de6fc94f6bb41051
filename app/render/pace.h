/* How much a frame holds. A still view gets all. A moving one gives up what is least missed until
 * the graphics card draws it in time, and software, which is never in time, has fixed thinner ones.
 */
#pragma once

#include "app/render/gl.h"

typedef struct {
    int samples;         /* a pixel, against jagged edges */
    float cell_pixels;   /* of the terrain's mesh */
    float detail_m;      /* the largest pixel on the ground that gets the materials' detail */
    float crowd_share;   /* triangles a pixel */
    double most_singles; /* triangles of meshes that are no crowd */
} TarnEffort;

typedef struct {
    GLuint query; /* 0 where time cannot be measured */
    bool timing, waiting;
    int level, spare_frames;
} TarnPace;

void tarn_pace_init(TarnPace *pace);
void tarn_pace_clear(TarnPace *pace);
const TarnEffort *tarn_pace_choose(TarnPace *pace, bool hurried);

/* Round what every frame draws. */
void tarn_pace_begin(TarnPace *pace, bool hurried);
void tarn_pace_end(TarnPace *pace);
