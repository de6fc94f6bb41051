/* Painting a biome table, on its chart or on the terrain. */
#pragma once

#include "core/eval/engine.h"
#include "nodes/climate/table.h"

typedef enum {
    BIOME_PAINTS_COLOUR = 1,
    BIOME_PAINTS_TREES = 2,
    BIOME_PAINTS_MATERIAL = 4,
    BIOME_PAINTS_SCATTER = 8,
    BIOME_PAINTS_ALL = 15,
} BiomePaints;

typedef struct {
    BiomeCell cell;
    unsigned paints; /* BiomePaints */
    double strength; /* from 0 to 1. A material or a scatter set changes from 0.5 up. */
    bool erases;     /* brings the shipped table back */
} BiomeBrush;

/* The climates that a biome node looks up, over the whole world. */
typedef struct {
    TarnKey key;
    TarnGrid grid;
    double step_m[2];
    float *columns, *rows, *steep;             /* by sample; a column is NaN on the beach */
    float shares[BIOME_VARIANTS][BIOME_CELLS]; /* of the land above the beach */
} BiomeSurvey;

/* Returns NULL, with no error, if the survey would have the key `known`. */
BiomeSurvey *tarn_biome_survey_new(TarnEngine *engine, const TarnSnapshot *snapshot, const char *id,
                                   TarnRequest options, TarnKey known, GError **error);
void tarn_biome_survey_free(BiomeSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BiomeSurvey, tarn_biome_survey_free)

/* The cell that dresses a place, or -1 on the beach. */
int tarn_biome_survey_cell_at(const BiomeSurvey *survey, const double place_m[2],
                              BiomeVariant *variant);

/* How strongly each cell is touched, from 0 to 1. Touching a cell again adds nothing. */
typedef struct {
    float weights[BIOME_VARIANTS][BIOME_CELLS];
} BiomeTouch;

void tarn_biome_touch_chart(BiomeTouch *touch, BiomeVariant variant, double column, double row,
                            double radius);

/* Touches the climates that lie within a circle on the ground, in one variant. */
void tarn_biome_touch_ground(BiomeTouch *touch, const BiomeSurvey *survey, BiomeVariant variant,
                             const double centre_m[2], double radius_m);

/* Makes a node's edits those from before the stroke, with the stroke so far laid over them. */
void tarn_biome_edit_put_stroke(TarnGraph *graph, const char *id, const BiomeEdits *before,
                                const BiomeBrush *brush, const BiomeTouch *touch);
