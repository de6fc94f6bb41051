/* Recording commands, submitting them in short slices, and timing them. */
#include "gpu/private.h"

#include <string.h>

static const double slice_ms = 20;

static bool init_slot(TarnGpu *gpu, Slot *slot, GError **error)
{
    VkDevice device = gpu->device;
    slot->downloads = g_array_new(FALSE, FALSE, sizeof(Download));
    slot->garbage = g_array_new(FALSE, FALSE, sizeof(Garbage));

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = gpu->queue_family};
    if (!gpu_succeeded(vkCreateCommandPool(device, &pool, NULL, &slot->pool), "vkCreateCommandPool",
                       error))
        return false;
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = slot->pool,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SLOT_DISPATCHES * FIRST_IMAGE_BINDING},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SLOT_DISPATCHES * TARN_GPU_MAX_IMAGES},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SLOT_DISPATCHES * TARN_GPU_MAX_BUFFERS}};
    VkDescriptorPoolCreateInfo descriptors = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = SLOT_DISPATCHES,
                                              .poolSizeCount = G_N_ELEMENTS(sizes),
                                              .pPoolSizes = sizes};
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = SLOT_MARKS};
    return gpu_succeeded(vkAllocateCommandBuffers(device, &commands, &slot->commands),
                         "vkAllocateCommandBuffers", error) &&
           gpu_succeeded(vkCreateFence(device, &fence, NULL, &slot->fence), "vkCreateFence",
                         error) &&
           gpu_succeeded(vkCreateDescriptorPool(device, &descriptors, NULL, &slot->descriptors),
                         "vkCreateDescriptorPool", error) &&
           gpu_succeeded(vkCreateQueryPool(device, &queries, NULL, &slot->timestamps),
                         "vkCreateQueryPool", error) &&
           gpu_host_buffer_init(gpu, &slot->uniforms, SLOT_UNIFORM_BYTES, error) &&
           gpu_host_buffer_init(gpu, &slot->staging, SLOT_STAGING_BYTES, error);
}

bool gpu_slots_init(TarnGpu *gpu, GError **error)
{
    for (int i = 0; i < SLOT_COUNT; i++)
        if (!init_slot(gpu, &gpu->slots[i], error))
            return false;
    return true;
}

static void destroy(TarnGpu *gpu, Garbage garbage)
{
    vkDestroyImageView(gpu->device, garbage.view, NULL);
    vkDestroyImage(gpu->device, garbage.image, NULL);
    vkDestroyBuffer(gpu->device, garbage.buffer, NULL);
}

static void empty_garbage(TarnGpu *gpu, Slot *slot)
{
    for (guint i = 0; i < slot->garbage->len; i++)
        destroy(gpu, g_array_index(slot->garbage, Garbage, i));
    g_array_set_size(slot->garbage, 0);
}

void gpu_discard(TarnGpu *gpu, Garbage garbage)
{
    for (int age = 0; age < SLOT_COUNT; age++) {
        Slot *slot = &gpu->slots[(gpu->current_slot + SLOT_COUNT - age) % SLOT_COUNT];
        if (slot->state != SLOT_IDLE) {
            g_array_append_val(slot->garbage, garbage);
            return;
        }
    }
    destroy(gpu, garbage);
}

void gpu_slots_clear(TarnGpu *gpu)
{
    for (int i = 0; i < SLOT_COUNT && gpu->slots[i].garbage; i++) {
        Slot *slot = &gpu->slots[i];
        vkDestroyCommandPool(gpu->device, slot->pool, NULL);
        empty_garbage(gpu, slot);
        vkDestroyFence(gpu->device, slot->fence, NULL);
        vkDestroyDescriptorPool(gpu->device, slot->descriptors, NULL);
        vkDestroyQueryPool(gpu->device, slot->timestamps, NULL);
        gpu_host_buffer_clear(gpu, &slot->uniforms);
        gpu_host_buffer_clear(gpu, &slot->staging);
        g_array_unref(slot->downloads);
        g_array_unref(slot->garbage);
    }
}

static void mark(TarnGpu *gpu, Slot *slot)
{
    slot->meters[slot->marks] = gpu->meter_ms;
    vkCmdWriteTimestamp(slot->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot->timestamps,
                        slot->marks++);
}

static void read_marks(TarnGpu *gpu, const Slot *slot)
{
    uint64_t ticks[SLOT_MARKS];
    VkResult result =
        vkGetQueryPoolResults(gpu->device, slot->timestamps, 0, slot->marks, sizeof ticks, ticks,
                              sizeof *ticks, VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY || !gpu_check(gpu, result, "vkGetQueryPoolResults"))
        return;
    double total_ms = 0;
    for (uint32_t i = 0; i + 1 < slot->marks; i++) {
        if (ticks[i + 1] < ticks[i])
            continue; /* the counter wrapped */
        double ms = (double)(ticks[i + 1] - ticks[i]) * gpu->limits.timestampPeriod * 1e-6;
        total_ms += ms;
        if (slot->meters[i])
            *slot->meters[i] += ms;
    }
    /* Only a full slice tells the pace, and one that compiled a kernel must not throw it far. */
    if (slot->work > tarn_gpu_slice_work(gpu) / 2 && total_ms > 0)
        gpu->work_per_ms =
            CLAMP(slot->work / total_ms, MAX(gpu->work_per_ms * 0.7, 2e4), gpu->work_per_ms * 4);
}

static void deliver_downloads(Slot *slot)
{
    for (guint i = 0; i < slot->downloads->len; i++) {
        const Download *download = &g_array_index(slot->downloads, Download, i);
        const uint8_t *staged = slot->staging.mapped + download->offset;
        for (size_t row = 0; row < (size_t)download->rows; row++)
            memcpy(download->destination + row * download->stride_bytes,
                   staged + row * download->row_bytes, download->row_bytes);
    }
    g_array_set_size(slot->downloads, 0);
}

static void retire(TarnGpu *gpu, Slot *slot)
{
    if (slot->state != SLOT_RUNNING ||
        !gpu_check(gpu, vkWaitForFences(gpu->device, 1, &slot->fence, VK_TRUE, UINT64_MAX),
                   "vkWaitForFences"))
        return;
    read_marks(gpu, slot);
    /* The wait may succeed on a device that is lost, whose memory then holds anything. */
    if (!gpu_check(gpu, vkGetFenceStatus(gpu->device, slot->fence), "vkGetFenceStatus"))
        return;
    deliver_downloads(slot);
    gpu_check(gpu, vkResetFences(gpu->device, 1, &slot->fence), "vkResetFences");
    gpu_check(gpu, vkResetCommandPool(gpu->device, slot->pool, 0), "vkResetCommandPool");
    vkResetDescriptorPool(gpu->device, slot->descriptors, 0);
    empty_garbage(gpu, slot);
    slot->state = SLOT_IDLE;
}

Slot *gpu_record(TarnGpu *gpu)
{
    Slot *slot = &gpu->slots[gpu->current_slot];
    if (gpu->failure)
        return NULL;
    if (slot->state == SLOT_RECORDING)
        return slot;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!gpu_check(gpu, vkBeginCommandBuffer(slot->commands, &begin), "vkBeginCommandBuffer"))
        return NULL;
    slot->state = SLOT_RECORDING;
    slot->uniforms.used = slot->staging.used = 0;
    slot->marks = 0;
    slot->dispatches = 0;
    slot->work = 0;
    vkCmdResetQueryPool(slot->commands, slot->timestamps, 0, SLOT_MARKS);
    mark(gpu, slot);
    return slot;
}

static void barrier_before(const Slot *slot, VkPipelineStageFlags stages, VkAccessFlags access)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask =
                                   VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = access};
    vkCmdPipelineBarrier(slot->commands,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                         stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void gpu_barrier(const Slot *slot)
{
    barrier_before(slot, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                       VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
}

void gpu_submit(TarnGpu *gpu)
{
    Slot *slot = &gpu->slots[gpu->current_slot];
    if (gpu->failure || slot->state != SLOT_RECORDING)
        return;
    if (slot->downloads->len)
        barrier_before(slot, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    mark(gpu, slot);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &slot->commands};
    if (!gpu_check(gpu, vkEndCommandBuffer(slot->commands), "vkEndCommandBuffer") ||
        !gpu_check(gpu, vkQueueSubmit(gpu->queue, 1, &submit, slot->fence), "vkQueueSubmit"))
        return;
    slot->state = SLOT_RUNNING;
    gpu->current_slot = (gpu->current_slot + 1) % SLOT_COUNT;
    retire(gpu, &gpu->slots[gpu->current_slot]);
}

double tarn_gpu_slice_work(const TarnGpu *gpu)
{
    return gpu->work_per_ms * slice_ms;
}

void tarn_gpu_set_meter(TarnGpu *gpu, double *meter_ms)
{
    if (gpu->meter_ms == meter_ms)
        return;
    gpu->meter_ms = meter_ms;
    Slot *slot = &gpu->slots[gpu->current_slot];
    if (gpu->failure || slot->state != SLOT_RECORDING)
        return;
    if (slot->marks + 2 > SLOT_MARKS)
        gpu_submit(gpu);
    else
        mark(gpu, slot);
}

bool tarn_gpu_wait(TarnGpu *gpu, GError **error)
{
    gpu_submit(gpu);
    for (int i = 0; i < SLOT_COUNT && !gpu->failure; i++)
        retire(gpu, &gpu->slots[(gpu->current_slot + i) % SLOT_COUNT]);
    if (gpu->failure)
        g_propagate_error(error, g_error_copy(gpu->failure));
    return !gpu->failure;
}
