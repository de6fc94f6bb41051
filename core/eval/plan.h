/* Which stages of a recipe must run, and over what, to give some planes over a rectangle. */
#pragma once

#include "core/eval/recipe.h"

/* Returns a field that holds at least rect, or a product; zero if the cache has none. */
typedef TarnField (*TarnLookup)(void *data, const TarnStage *stage, TarnKey key, TarnRect rect);

static inline bool field_exists(TarnField field)
{
    return field.image || field.product;
}

typedef struct {
    TarnRect needed[TARN_MAX_STAGE_OUTPUTS];
    TarnField found[TARN_MAX_STAGE_OUTPUTS]; /* borrowed from the cache */
    int last_reader[TARN_MAX_STAGE_OUTPUTS]; /* it may be freed after this stage */
    TarnRect rect;                           /* what it computes; empty if it does not run */
} TarnStep;

typedef struct {
    TarnStep *steps; /* by stage */
    int count;
    uint64_t peak_bytes;
    int longest_side; /* of any field */
    double work;      /* in samples copied */
} TarnPlan;

/* Touches no GPU. lookup may be NULL. */
TarnPlan *tarn_plan_new(const TarnRecipe *recipe, const TarnPlane *targets, int count,
                        TarnRect rect, TarnLookup lookup, void *data);
void tarn_plan_free(TarnPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnPlan, tarn_plan_free)

/* What a stage needs of one input to compute rect. */
TarnRect tarn_plan_input_rect(const TarnRecipe *recipe, const TarnStage *stage, int input,
                              TarnRect rect);

/* An upper estimate of an image's size on the device, padding included. */
uint64_t tarn_plan_field_bytes(TarnRect rect);
