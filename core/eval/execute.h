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
    GHashTable *history; /* of results that can be patched */
    GError *error;       /* the first failure; after it nothing more is recorded */
    double work_done, work_total;
    uint64_t stages_run, bytes_moved;
} Job;

TarnField job_look_up(void *job, const TarnStage *stage, TarnKey key, TarnRect rect);

/* engine.c: computes a rectangle of some planes into fields of one size, or a product. */
void job_fill(Job *job, const TarnPlane *planes, const TarnField *fields, int count, TarnRect rect);
TarnResource *job_fetch(Job *job, TarnPlane plane);

/* patch.c */
GHashTable *patch_history_new(void);
void job_patch(Job *job, const TarnPlan *plan);
void job_record_results(Job *job);
TarnRect job_changed_since(Job *job, const TarnEdition *edition);
TarnField job_look_up_or_patch(void *job, const TarnStage *stage, TarnKey key, TarnRect rect);
bool patch_make_stale(TarnRecipe *recipe, TarnCache *cache, GHashTable *history);

/* disk_cache.c: the global results that these planes read over rect. */
void job_load_globals(Job *job, const TarnPlane *planes, int count, TarnRect rect);
void job_save_globals(Job *job, const TarnPlane *planes, int count, TarnRect rect);

/* One stage under way. */
typedef struct {
    TarnRun public;
    Job *job;
    const TarnStage *stage;
    const TarnNode *owner;
    GPtrArray *images, *buffers;
    double work_left;     /* of the stage's share of the progress */
    double host_since_ms; /* when a read handed the work to the processor, or 0 */
    double *meter_ms;
} Run;

void run_count_work(Run *self, double work);
bool run_repeat_fault(Run *self); /* if the stage has failed before */

void job_make_room(Job *job, uint64_t bytes);
bool job_should_retry(Job *job);

/* Makes room within the budget first. The image is NULL after a failure. */
TarnField job_new_field(Job *job, TarnRect rect, TarnImageFormat format);

/* Fills fields with a reference to each target, unless the job fails. */
void job_execute(Job *job, const TarnPlan *plan, const TarnPlane *targets, int count, TarnRect rect,
                 TarnField *fields);

static inline TarnRect field_part(TarnField field, TarnRect rect)
{
    return (TarnRect){rect.x - field.rect.x, rect.y - field.rect.y, rect.width, rect.height};
}

static inline TarnField field_ref(TarnField field)
{
    if (field.image)
        tarn_image_ref(field.image);
    if (field.product)
        tarn_resource_ref(field.product);
    return field;
}

static inline void field_clear(TarnField *field)
{
    g_clear_pointer(&field->product, tarn_resource_unref);
    g_clear_pointer(&field->image, tarn_image_unref);
}
