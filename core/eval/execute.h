/* Private to the engine: carrying out one plan. */
#pragma once

#include "core/eval/cache.h"
#include "core/eval/engine.h"
#include "core/eval/plan.h"

/* One request under way. */
typedef struct {
    TarnGpu *gpu;
    TarnCache *cache;
    const TarnRecipe *recipe;
    const TarnRequest *request;
    GError *error; /* the first failure; after it nothing more is recorded */
    double work_done, work_total;
    uint64_t stages_run;
} Job;

/* Makes room within the budget first. The image is NULL after a failure. */
TarnField job_new_field(Job *job, TarnRect rect, TarnImageFormat format);

/* Fills fields with a reference to each target, unless the job fails. */
void job_execute(Job *job, const TarnPlan *plan, const TarnPlane *targets, int count, TarnRect rect,
                 TarnField *fields);

static inline TarnRect field_part(TarnField field, TarnRect rect)
{
    return (TarnRect){rect.x - field.rect.x, rect.y - field.rect.y, rect.width, rect.height};
}

static inline void field_clear(TarnField *field)
{
    g_clear_pointer(&field->image, tarn_image_unref);
}
