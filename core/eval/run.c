/* What a stage can do while it runs. */
#include "core/eval/execute.h"

#include <math.h>
#include <string.h>

enum { GROUP_WIDTH = 32, GROUP_HEIGHT = 8 }; /* as in shaders/common/kernel.glsl */

/* The std140 block Pass in shaders/common/kernel.glsl. */
typedef struct {
    int32_t rect[4];
    int32_t grid[2];
    float step_m[2], world_m[2], sea_level_m, padding;
    int32_t views[TARN_GPU_MAX_IMAGES][4];
} PassBlock;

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
    job_make_room(job, words * sizeof(uint32_t));
    TarnBuffer *buffer = NULL;
    do
        buffer = tarn_buffer_new(job->gpu, words * sizeof(uint32_t), &job->error);
    while (job_should_retry(job));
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

void run_count_work(Run *self, double work)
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
    /* An invocation may serve a strip or a whole line. */
    size_t samples = MAX(tarn_rect_count(pass->rect), tarn_rect_count(run->rect));
    for (int i = 0; i < TARN_GPU_MAX_IMAGES && pass->fields[i].image; i++) {
        dispatch.images[i] = pass->fields[i].image;
        ((Run *)run)->job->bytes_moved +=
            sizeof(float) * MIN(samples, tarn_rect_count(pass->fields[i].rect));
    }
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
        run_count_work((Run *)run, dispatch.work);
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
    run_count_work(self, (double)tarn_rect_count(rect));
}

TarnBuffer *tarn_run_upload(TarnRun *run, const void *data, size_t bytes)
{
    TarnBuffer *buffer = tarn_run_buffer(run, MAX((bytes + 3) / 4, 1));
    if (buffer)
        tarn_buffer_upload(buffer, data, bytes);
    return buffer;
}

TarnGround *tarn_run_ground(TarnRun *run, int input)
{
    const Run *self = (Run *)run;
    int source = self->stage->spec.inputs[input].plane.stage;
    TarnGrid grid = tarn_recipe_stage(self->job->recipe, source)->spec.grid;
    float *samples = tarn_run_read(run, run->inputs[input], tarn_grid_rect(grid));
    return samples ? tarn_ground_new(run->world, grid, samples) : NULL;
}

TarnKey tarn_run_input_key(const TarnRun *run, int input)
{
    const Run *self = (const Run *)run;
    return tarn_recipe_plane_key(self->job->recipe, self->stage->spec.inputs[input].plane);
}

static TarnKey output_key(const TarnRun *run, int output)
{
    return tarn_stage_output_key(((const Run *)run)->stage, output);
}

TarnResource *tarn_run_yield(TarnRun *run, int output, void *data, size_t bytes,
                             GDestroyNotify free_data)
{
    g_assert(!field_exists(run->outputs[output]));
    return run->outputs[output].product =
               tarn_resource_new(output_key(run, output), data, bytes, free_data);
}

TarnResource *tarn_run_yield_shapes(TarnRun *run, int output, TarnShapes *shapes)
{
    g_assert(!field_exists(run->outputs[output]));
    return run->outputs[output].product = tarn_shapes_seal(shapes, output_key(run, output));
}

void tarn_run_remember(TarnRun *run, TarnResource *part)
{
    tarn_cache_add(((Run *)run)->job->cache, part->digest, (TarnField){.product = part});
}

TarnResource *tarn_run_recall(TarnRun *run, TarnKey digest)
{
    TarnResource *part = tarn_cache_find_product(((Run *)run)->job->cache, digest);
    return part ? tarn_resource_ref(part) : NULL;
}

static TarnKey fault_key(const Run *self)
{
    return tarn_key_add_text(self->stage->key, "fault");
}

bool run_repeat_fault(Run *self)
{
    const TarnResource *fault = tarn_cache_find_product(self->job->cache, fault_key(self));
    if (!fault)
        return false;
    const TarnRequest *request = self->job->request;
    if (request->fault)
        *request->fault = (TarnFault){self->stage->node, g_strdup(fault->data)};
    g_set_error(&self->job->error, TARN_ERROR, TARN_ERROR_FAILED, _("Node %s: %s"), self->owner->id,
                (const char *)fault->data);
    return true;
}

/* Faults are cached like results, since finding that there is no route takes longest of all. */
void tarn_run_fail(TarnRun *run, const char *format, ...)
{
    Run *self = (Run *)run;
    if (self->job->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(TarnResource) fault =
        tarn_resource_new(fault_key(self), g_strdup_vprintf(format, arguments), 0, g_free);
    va_end(arguments);
    tarn_run_remember(run, fault);
    run_repeat_fault(self);
}
