/* Meshes and their textures on the graphics card, kept by digest for as long as they are in use. */
#pragma once

#include "app/render/gl.h"
#include "app/render/levels.h"

/* The first of an instance's attributes, as in instance.vert. */
enum { TARN_INSTANCE_ATTRIBUTE = 4, TARN_INSTANCE_ATTRIBUTES = 4 };

typedef struct {
    TarnIndexRun runs[TARN_LEVELS];
    GLuint texture; /* or 0 */
    bool two_sided, cut_out;
} TarnModelPart;

typedef struct {
    TarnResource *mesh;
    guint index, copies; /* among those in use; and how many instances it has */
    int plant;           /* the TarnPlant that it is, or -1 */
    bool crowd;      /* there are so many that, from afar, they are only a colour on the ground: */
    float canopy[3]; /* this one, in sRGB */
    GLuint vertex_array, buffers[2];
    GArray *parts; /* NULL until it is first drawn */
    guint triangles[TARN_LEVELS];
} TarnModel;

bool tarn_model_is_herb(const TarnModel *model); /* grass or the like */

typedef struct TarnModels TarnModels;

TarnModels *tarn_models_new(void);
void tarn_models_free(TarnModels *models);

/* Between these two, use each mesh that is still wanted. The rest are then dropped. */
void tarn_models_begin(TarnModels *models);
TarnModel *tarn_models_use(TarnModels *models, TarnResource *mesh);
void tarn_models_end(TarnModels *models);

GPtrArray *tarn_models_list(const TarnModels *models);         /* by index; borrowed */
void tarn_models_upload(TarnModels *models, TarnModel *model); /* may rebind the active texture */
