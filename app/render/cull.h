/* Carries out a plan: tests each instance, chooses its level and puts its row with its batch's.
 * Where OpenGL has compute shaders the graphics card does that, and the draws are indirect. */
#pragma once

#include "app/render/plan.h"

enum { TARN_CULL_BUFFERS = 6 };

typedef struct {
    GLuint program; /* 0 if the processor has to do it */
    GLuint buffers[TARN_CULL_BUFFERS];
    guint room;     /* for so many rows */
    bool loaded;    /* the card has the clusters; clear it when they change */
    bool indirect;  /* the last plan */
    guint *numbers; /* by batch: its rows; or if indirect, its first part's command */
} TarnCull;

void tarn_cull_init(TarnCull *cull);
void tarn_cull_clear(TarnCull *cull);

void tarn_cull_run(TarnCull *cull, TarnPlan *plan, const TarnClusters *clusters,
                   const GPtrArray *models, TarnSight *sight);

/* One part of one batch, with the program and its textures bound. */
void tarn_cull_draw(const TarnCull *cull, const TarnPlan *plan, const TarnModel *model, guint part,
                    guint level);
