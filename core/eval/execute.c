#include "core/eval/execute.h"

#include <string.h>

void job_make_room(Job *job, uint64_t bytes)
{
    while (tarn_gpu_used_bytes(job->gpu) + bytes > tarn_gpu_budget_bytes(job->gpu) &&
           tarn_cache_evict(job->cache)) {
    }
}

/* Other programs may hold memory that the budget counted on: give up the cache before failing. */
bool job_should_retry(Job *job)
{
    if (!g_error_matches(job->error, TARN_GPU_ERROR, TARN_GPU_ERROR_MEMORY) ||
        !tarn_cache_evict(job->cache))
        return false;
    g_clear_error(&job->error);
    return true;
}

TarnField job_new_field(Job *job, TarnRect rect, TarnImageFormat format)
{
    TarnField field = {NULL, rect};
    if (job->error)
        return field;
    job_make_room(job, tarn_plan_field_bytes(rect));
    do
        field.image = tarn_image_new(job->gpu, rect.width, rect.height, format, &job->error);
    while (job_should_retry(job));
    return field;
}

TarnField job_look_up(void *job, const TarnStage *stage, TarnKey key, TarnRect rect)
{
    TarnCache *cache = ((Job *)job)->cache;
    return stage->spec.products ? (TarnField){.product = tarn_cache_find_product(cache, key)}
                                : tarn_cache_find(cache, key, rect);
}

static void run_single_pass(TarnRun *run, const TarnStage *stage)
{
    TarnPass pass = {stage->spec.name, run->rect, .args = {stage->args, stage->spec.args.size},
                     .cost = stage->spec.cost};
    memcpy(pass.fields, run->inputs, sizeof *pass.fields * (size_t)stage->input_count);
    memcpy(pass.fields + stage->input_count, run->outputs,
           sizeof *pass.fields * (size_t)stage->spec.outputs);
    tarn_run_pass(run, &pass);
}

typedef TarnField StageFields[TARN_MAX_STAGE_OUTPUTS];

static TarnField constant_field(Job *job, const TarnStage *stage, TarnRect rect)
{
    float value = 0;
    memcpy(&value, stage->args, sizeof value);
    TarnField field = job_new_field(job, rect, TARN_IMAGE_FLOAT);
    if (field.image)
        tarn_image_clear(field.image, value);
    return field;
}

static TarnField input_field(Job *job, StageFields *live, TarnPlane plane)
{
    const TarnStage *source = tarn_recipe_stage(job->recipe, plane.stage);
    TarnField *field = &live[plane.stage][plane.output];
    /* Reads outside a field repeat its edge, so one sample stands for a whole constant. */
    if (source->constant && !field->image) {
        TarnRect one = {0, 0, 1, 1};
        TarnKey key = tarn_key_add_text(source->key, "one sample");
        *field = tarn_cache_find(job->cache, key, one);
        if (field->image)
            tarn_image_ref(field->image);
        else if ((*field = constant_field(job, source, one)).image)
            tarn_cache_add(job->cache, key, *field);
    }
    return *field;
}

static void run_stage(Job *job, const TarnPlan *plan, int index, StageFields *live)
{
    const TarnSnapshot *snapshot = job->recipe->snapshot;
    const TarnStage *stage = tarn_recipe_stage(job->recipe, index);
    const TarnStep *step = &plan->steps[index];
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_image_unref);
    g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_buffer_free);
    Run self = {{job->gpu, &snapshot->graph->world, .args = stage->args, .grid = stage->spec.grid,
                 .rect = step->rect},
                job,
                stage,
                tarn_graph_at(snapshot->graph, stage->node),
                images,
                buffers,
                .work_left = (double)tarn_rect_count(step->rect) * stage->spec.cost,
                .meter_ms = job->request->node_ms ? &job->request->node_ms[stage->node] : NULL};
    TarnRun *run = &self.public;
    if (!stage->spec.generic) {
        run->node = self.owner;
        run->resource = snapshot->states[stage->node].resource;
    }
    for (int i = 0; i < stage->input_count; i++)
        run->inputs[i] = input_field(job, live, stage->spec.inputs[i].plane);
    for (int i = 0; i < stage->spec.outputs && !stage->spec.products; i++)
        run->outputs[i] = tarn_run_scratch(run, step->rect, TARN_IMAGE_FLOAT);
    if (stage->stale && !job->error) /* its old result was evicted meanwhile */
        g_set_error_literal(&job->error, TARN_ERROR, TARN_ERROR_CANCELLED, _("Cancelled."));
    if (job->error || (stage->spec.run && run_repeat_fault(&self)))
        return;

    tarn_gpu_set_meter(job->gpu, self.meter_ms);
    self.host_since_ms = stage->spec.products ? tarn_now_ms() : 0;
    if (stage->spec.run)
        stage->spec.run(run);
    else
        run_single_pass(run, stage);
    run_count_work(&self, self.work_left);
    job->stages_run++;
    if (stage->spec.products && self.meter_ms && self.host_since_ms > 0)
        *self.meter_ms += tarn_now_ms() - self.host_since_ms;

    bool cached = stage->spec.whole || (stage->result && !job->request->one_off);
    for (int i = 0; i < stage->spec.outputs && !job->error; i++) {
        g_assert(field_exists(run->outputs[i]));
        if (cached)
            tarn_cache_add(job->cache, tarn_recipe_plane_key(job->recipe, (TarnPlane){index, i}),
                           run->outputs[i]);
        if (step->last_reader[i] && !field_exists(live[index][i]))
            live[index][i] = field_ref(run->outputs[i]);
    }
    for (int i = 0; i < stage->spec.outputs && stage->spec.products; i++)
        field_clear(&run->outputs[i]);
    for (int i = 0; i < stage->input_count; i++) {
        TarnPlane read = stage->spec.inputs[i].plane;
        if (plan->steps[read.stage].last_reader[read.output] == index)
            field_clear(&live[read.stage][read.output]);
    }
}

void job_execute(Job *job, const TarnPlan *plan, const TarnPlane *targets, int count, TarnRect rect,
                 TarnField *fields)
{
    g_autofree StageFields *live = g_new0(StageFields, (size_t)plan->count);
    for (int i = 1; i < plan->count; i++)
        for (int k = 0; k < TARN_MAX_STAGE_OUTPUTS; k++)
            live[i][k] = field_ref(plan->steps[i].found[k]);

    for (int i = 1; i < plan->count && !job->error; i++)
        if (!tarn_rect_is_empty(plan->steps[i].rect))
            run_stage(job, plan, i, live);
    tarn_gpu_set_meter(job->gpu, NULL);

    for (int i = 0; i < count && !job->error; i++) {
        const TarnStage *stage = tarn_recipe_stage(job->recipe, targets[i].stage);
        fields[i] = stage->constant ? constant_field(job, stage, rect)
                                    : field_ref(live[targets[i].stage][targets[i].output]);
    }
    for (int i = 1; i < plan->count; i++)
        for (int k = 0; k < TARN_MAX_STAGE_OUTPUTS; k++)
            field_clear(&live[i][k]);
}
