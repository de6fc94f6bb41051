#include "core/eval/execute.h"

#include <math.h>
#include <string.h>

enum { GROUP_WIDTH = 32, GROUP_HEIGHT = 8 }; /* as in shaders/common/kernel.glsl */

typedef struct {
    TarnRun public;
    Job *job;
    const TarnNode *owner;
    GPtrArray *images, *buffers;
    double work_left;     /* of the stage's share of the progress */
    double host_since_ms; /* when a read handed the work to the processor, or 0 */
    double *meter_ms;
} Run;

/* The std140 block Pass in shaders/common/kernel.glsl. */
typedef struct {
    int32_t rect[4];
    int32_t grid[2];
    float step_m[2], world_m[2], sea_level_m, padding;
    int32_t views[TARN_GPU_MAX_IMAGES][4];
} PassBlock;

static void make_room(Job *job, uint64_t bytes)
{
    while (tarn_gpu_used_bytes(job->gpu) + bytes > tarn_gpu_budget_bytes(job->gpu) &&
           tarn_cache_evict(job->cache)) {
    }
}

/* Other programs may hold memory that the budget counted on: give up the cache before failing. */
static bool should_retry(Job *job)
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
    make_room(job, tarn_plan_field_bytes(rect));
    do
        field.image = tarn_image_new(job->gpu, rect.width, rect.height, format, &job->error);
    while (should_retry(job));
    return field;
}

TarnField tarn_run_scratch(TarnRun *run, TarnRect rect, TarnImageFormat format)
{
    Run *self = (Run *)run;
    TarnField field = job_new_field(self->job, rect, format);
    if (field.image)
        g_ptr_array_add(self->images, field.image);
    return field;
}

TarnBuffer *tarn_run_buffer(TarnRun *run, size_t words)
{
    Run *self = (Run *)run;
    Job *job = self->job;
    if (job->error)
        return NULL;
    make_room(job, words * sizeof(uint32_t));
    TarnBuffer *buffer = NULL;
    do
        buffer = tarn_buffer_new(job->gpu, words * sizeof(uint32_t), &job->error);
    while (should_retry(job));
    if (buffer)
        g_ptr_array_add(self->buffers, buffer);
    return buffer;
}

bool tarn_run_goes_on(TarnRun *run)
{
    Run *self = (Run *)run;
    Job *job = self->job;
    const TarnRequest *request = job->request;
    if (!job->error && tarn_gpu_has_failed(job->gpu))
        tarn_gpu_wait(job->gpu, &job->error);
    if (!job->error && request->progress &&
        !request->progress(MIN(job->work_done / MAX(job->work_total, 1), 1), self->owner,
                           request->progress_data))
        g_set_error_literal(&job->error, TARN_ERROR, TARN_ERROR_CANCELLED, _("Cancelled."));
    return !job->error;
}

static void count_work(Run *self, double work)
{
    work = MIN(work, self->work_left);
    self->work_left -= work;
    self->job->work_done += work;
}

static PassBlock describe_pass(const TarnRun *run, const TarnPass *pass)
{
    PassBlock block = {.grid = {run->grid.width, run->grid.height},
                       .sea_level_m = (float)run->world->sea_level_m};
    for (int axis = 0; axis < 2; axis++) {
        block.step_m[axis] = (float)tarn_world_step_m(run->world, run->grid, axis);
        block.world_m[axis] = (float)run->world->size_m[axis];
    }
    for (int i = 0; i < TARN_GPU_MAX_IMAGES && pass->fields[i].image; i++) {
        TarnRect view = pass->fields[i].rect;
        memcpy(block.views[i], (int32_t[]){view.x, view.y, view.width - 1, view.height - 1},
               sizeof block.views[i]);
    }
    return block;
}

void tarn_run_pass(TarnRun *run, const TarnPass *pass)
{
    PassBlock block = describe_pass(run, pass);
    TarnDispatch dispatch = {pass->kernel, {{&block, sizeof block}}, pass->args};
    if (run->node)
        dispatch.uniforms[1] = (TarnBytes){run->node->block->data, run->node->block->len};
    for (int i = 0; i < TARN_GPU_MAX_IMAGES; i++)
        dispatch.images[i] = pass->fields[i].image;
    memcpy(dispatch.buffers, pass->buffers, sizeof dispatch.buffers);

    /* A long pass goes in bands, so that it can be cancelled and never trips a watchdog. */
    TarnRect rect = pass->rect;
    double row_work = rect.width * MAX((double)pass->cost, 1);
    for (int row = 0; row < rect.height && tarn_run_goes_on(run);) {
        double groups = ceil(tarn_gpu_slice_work(run->gpu) / row_work / GROUP_HEIGHT);
        int rows = (int)MIN(groups * GROUP_HEIGHT, rect.height - row);
        memcpy(block.rect, (int32_t[]){rect.x, rect.y + row, rect.width, rows}, sizeof block.rect);
        dispatch.groups[0] = (uint32_t)(rect.width + GROUP_WIDTH - 1) / GROUP_WIDTH;
        dispatch.groups[1] = (uint32_t)(rows + GROUP_HEIGHT - 1) / GROUP_HEIGHT;
        dispatch.work = rows * row_work;
        tarn_gpu_dispatch(run->gpu, &dispatch);
        count_work((Run *)run, dispatch.work);
        row += rows;
    }
}

void tarn_run_copy(TarnRun *run, TarnField from, TarnField to)
{
    if (tarn_run_goes_on(run))
        tarn_image_copy(from.image, field_part(from, to.rect), to.image, 0, 0);
}

void *tarn_run_read(TarnRun *run, TarnField field, TarnRect rect)
{
    Run *self = (Run *)run;
    if (!tarn_run_goes_on(run))
        return NULL;
    g_autofree float *samples = g_new(float, tarn_rect_count(rect));
    bool single = tarn_rect_count(field.rect) == 1; /* a constant */
    tarn_image_download(field.image, single ? (TarnRect){0, 0, 1, 1} : field_part(field, rect),
                        samples, (size_t)rect.width);
    if (!tarn_gpu_wait(run->gpu, &self->job->error))
        return NULL;
    for (size_t i = 1; single && i < tarn_rect_count(rect); i++)
        samples[i] = samples[0];
    self->host_since_ms = tarn_now_ms();
    return g_steal_pointer(&samples);
}

void tarn_run_write(TarnRun *run, TarnField field, TarnRect rect, const void *samples,
                    size_t stride)
{
    Run *self = (Run *)run;
    if (self->host_since_ms > 0 && self->meter_ms)
        *self->meter_ms += tarn_now_ms() - self->host_since_ms;
    self->host_since_ms = 0;
    if (!tarn_run_goes_on(run))
        return;
    tarn_image_upload(field.image, field_part(field, rect), samples, stride);
    count_work(self, (double)tarn_rect_count(rect));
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
    for (int i = 0; i < stage->spec.outputs; i++)
        run->outputs[i] = tarn_run_scratch(run, step->rect, TARN_IMAGE_FLOAT);
    if (job->error)
        return;

    tarn_gpu_set_meter(job->gpu, self.meter_ms);
    if (stage->spec.run)
        stage->spec.run(run);
    else
        run_single_pass(run, stage);
    count_work(&self, self.work_left);
    job->stages_run++;

    bool cached = stage->spec.whole || (stage->result && !job->request->one_off);
    for (int i = 0; i < stage->spec.outputs && !job->error; i++) {
        if (cached)
            tarn_cache_add(job->cache, tarn_recipe_plane_key(job->recipe, (TarnPlane){index, i}),
                           run->outputs[i]);
        if (step->last_reader[i] && !live[index][i].image)
            live[index][i] = (TarnField){tarn_image_ref(run->outputs[i].image), step->rect};
    }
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
            if ((live[i][k] = plan->steps[i].found[k]).image)
                tarn_image_ref(live[i][k].image);

    for (int i = 1; i < plan->count && !job->error; i++)
        if (!tarn_rect_is_empty(plan->steps[i].rect))
            run_stage(job, plan, i, live);
    tarn_gpu_set_meter(job->gpu, NULL);

    for (int i = 0; i < count && !job->error; i++) {
        const TarnStage *stage = tarn_recipe_stage(job->recipe, targets[i].stage);
        fields[i] = stage->constant ? constant_field(job, stage, rect)
                                    : live[targets[i].stage][targets[i].output];
        if (!stage->constant)
            tarn_image_ref(fields[i].image);
    }
    for (int i = 1; i < plan->count; i++)
        for (int k = 0; k < TARN_MAX_STAGE_OUTPUTS; k++)
            field_clear(&live[i][k]);
}
