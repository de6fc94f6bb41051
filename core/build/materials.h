/* The material outputs as an ordered list, and the weights that follow from their masks. The build
 * and the viewport both get their weights here. */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    const TarnNode *node; /* NULL for a base that no output stands for */
    char *name;
    float colour[3];
    int surface; /* its number in the surface map */
} TarnMaterial;

typedef struct {
    int count;        /* 0 if there is no material output */
    int most;         /* that may meet at a sample; 0 means any number */
    TarnMaterial *at; /* the base, and then each that covers those before it */
} TarnMaterials;

/* The profile, which may be NULL, gives the cap. The graph must outlive the list. */
TarnMaterials *tarn_materials_new(const TarnGraph *graph, const TarnNode *profile);
void tarn_materials_free(TarnMaterials *materials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnMaterials, tarn_materials_free)

int tarn_materials_index(const TarnMaterials *materials, const char *id); /* -1 if absent or NULL */

/* masks has a plane for each material but the base. For each of their samples, weights gets a byte
 * for each material, and these sum to 255. */
void tarn_materials_weigh(const TarnMaterials *materials, float *const *masks, size_t samples,
                          uint8_t *weights);

/* The surface type that has most of one sample's weights; of equals, the upper material's. */
int tarn_materials_surface(const TarnMaterials *materials, const uint8_t *weights);

/* Swaps a material with the one above it (by is 1) or below it (-1), if there is one. */
void tarn_edit_move_material(TarnGraph *graph, const char *id, int by);
