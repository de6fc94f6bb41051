/* Device memory, handed out from large blocks: asking the driver takes longer than most passes.
 *
 * A released range is free at once, even while recorded commands still read it. That is safe
 * because all commands run in order on one queue and the host never touches these blocks. */
#include "gpu/private.h"

enum { LEAST_BLOCK_BYTES = 1 << 20, MOST_BLOCK_BYTES = 1 << 30 }; /* every device allows that */

typedef struct {
    VkDeviceSize offset, size;
} Gap;

struct Block {
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint32_t type;
    GArray *gaps; /* by offset, never touching */
};

uint64_t tarn_gpu_budget_bytes(const TarnGpu *gpu)
{
    return gpu->budget_bytes;
}

bool tarn_gpu_lower_budget(TarnGpu *gpu)
{
    uint64_t refused = gpu->refused_bytes ? gpu->refused_bytes : gpu->budget_bytes;
    uint64_t lower = MIN(gpu->budget_bytes, refused) / 8 * 7;
    gpu->refused_bytes = 0;
    if (lower < LEAST_BLOCK_BYTES)
        return false;
    gpu->budget_bytes = lower;
    return true;
}

bool tarn_gpu_restore_budget(TarnGpu *gpu)
{
    bool lowered = gpu->budget_bytes < gpu->full_budget_bytes;
    gpu->budget_bytes = gpu->full_budget_bytes;
    return lowered;
}

uint64_t tarn_gpu_used_bytes(const TarnGpu *gpu)
{
    return gpu->used_bytes;
}

uint64_t tarn_gpu_peak_bytes(const TarnGpu *gpu)
{
    return gpu->peak_bytes;
}

static uint32_t find_type(const TarnGpu *gpu, uint32_t allowed, VkMemoryPropertyFlags required,
                          VkMemoryPropertyFlags preferred)
{
    uint32_t fallback = 0;
    for (uint32_t i = gpu->memory.memoryTypeCount; i-- > 0;)
        if (allowed & 1U << i && (gpu->memory.memoryTypes[i].propertyFlags & required) == required)
            fallback = i;
    VkMemoryPropertyFlags ideal = required | preferred;
    for (uint32_t i = 0; i < gpu->memory.memoryTypeCount; i++)
        if (allowed & 1U << i && (gpu->memory.memoryTypes[i].propertyFlags & ideal) == ideal)
            return i;
    return fallback;
}

static bool allocate_memory(TarnGpu *gpu, VkDeviceSize size, uint32_t type, VkDeviceMemory *memory,
                            GError **error)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = size,
                                 .memoryTypeIndex = type};
    VkResult result = vkAllocateMemory(gpu->device, &info, NULL, memory);
    if (result != VK_SUCCESS)
        *memory = VK_NULL_HANDLE; /* a call that fails leaves its outputs undefined */
    return gpu_succeeded(result, "vkAllocateMemory", error);
}

static VkDeviceSize round_up(VkDeviceSize size, VkDeviceSize multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

static bool take_from(Block *block, VkDeviceSize size, VkDeviceSize alignment, Allocation *taken)
{
    for (guint i = 0; i < block->gaps->len; i++) {
        Gap gap = g_array_index(block->gaps, Gap, i);
        VkDeviceSize start = round_up(gap.offset, alignment);
        if (start + size > gap.offset + gap.size)
            continue;
        Gap before = {gap.offset, start - gap.offset};
        Gap after = {start + size, gap.offset + gap.size - start - size};
        g_array_remove_index(block->gaps, i);
        if (after.size)
            g_array_insert_val(block->gaps, i, after);
        if (before.size)
            g_array_insert_val(block->gaps, i, before);
        *taken = (Allocation){block, block->memory, start, size};
        return true;
    }
    return false;
}

static bool is_empty(const Block *block)
{
    return block->gaps->len == 1 && g_array_index(block->gaps, Gap, 0).size == block->size;
}

void gpu_free_empty_blocks(TarnGpu *gpu)
{
    for (guint i = gpu->blocks->len; i-- > 0;) {
        Block *block = gpu->blocks->pdata[i];
        if (!is_empty(block))
            continue;
        gpu->reserved_bytes -= block->size;
        vkFreeMemory(gpu->device, block->memory, NULL);
        g_array_unref(block->gaps);
        g_free(g_ptr_array_remove_index(gpu->blocks, i));
    }
}

void tarn_gpu_trim(TarnGpu *gpu)
{
    if (!tarn_gpu_wait(gpu, NULL))
        vkDeviceWaitIdle(gpu->device);
    gpu_free_empty_blocks(gpu);
}

static bool settle_and_trim(TarnGpu *gpu, GError **error)
{
    tarn_gpu_trim(gpu);
    return tarn_gpu_wait(gpu, error);
}

static Block *add_block(TarnGpu *gpu, VkDeviceSize least, uint32_t type, GError **error)
{
    VkDeviceSize size =
        MAX(least, CLAMP(gpu->budget_bytes / 16, LEAST_BLOCK_BYTES, MOST_BLOCK_BYTES));
    if (gpu->reserved_bytes + size > gpu->budget_bytes && !settle_and_trim(gpu, error))
        return NULL;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    if (!allocate_memory(gpu, size, type, &memory, NULL)) {
        size = MAX(least, LEAST_BLOCK_BYTES);
        if (!settle_and_trim(gpu, error) || !allocate_memory(gpu, size, type, &memory, error)) {
            gpu->refused_bytes = gpu->reserved_bytes + size;
            return NULL;
        }
    }
    Block *block = g_new(Block, 1);
    *block = (Block){memory, size, type, g_array_new(FALSE, FALSE, sizeof(Gap))};
    Gap all = {0, size};
    g_array_append_val(block->gaps, all);
    g_ptr_array_add(gpu->blocks, block);
    gpu->reserved_bytes += size;
    return block;
}

bool gpu_allocate(TarnGpu *gpu, const VkMemoryRequirements *needs, Allocation *allocation,
                  GError **error)
{
    /* Images and buffers share blocks, so each takes whole pages of the granularity. */
    VkDeviceSize alignment = MAX(needs->alignment, gpu->limits.bufferImageGranularity);
    VkDeviceSize size = round_up(needs->size, alignment);
    uint32_t type = find_type(gpu, needs->memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);

    bool found = false;
    for (guint i = 0; i < gpu->blocks->len && !found; i++) {
        Block *block = gpu->blocks->pdata[i];
        found = block->type == type && take_from(block, size, alignment, allocation);
    }
    if (!found) {
        Block *block = add_block(gpu, size, type, error);
        if (!block)
            return false;
        take_from(block, size, alignment, allocation);
    }
    gpu->used_bytes += size;
    gpu->peak_bytes = MAX(gpu->peak_bytes, gpu->used_bytes);
    return true;
}

static void join_with_next(GArray *gaps, guint i)
{
    if (i + 1 >= gaps->len)
        return;
    Gap *gap = &g_array_index(gaps, Gap, i);
    if (gap->offset + gap->size == gap[1].offset) {
        gap->size += gap[1].size;
        g_array_remove_index(gaps, i + 1);
    }
}

void gpu_release(TarnGpu *gpu, const Allocation *allocation)
{
    if (!allocation->block)
        return;
    GArray *gaps = allocation->block->gaps;
    guint i = 0;
    while (i < gaps->len && g_array_index(gaps, Gap, i).offset < allocation->offset)
        i++;
    Gap freed = {allocation->offset, allocation->size};
    g_array_insert_val(gaps, i, freed);
    join_with_next(gaps, i);
    if (i > 0)
        join_with_next(gaps, i - 1);
    gpu->used_bytes -= allocation->size;
}

bool gpu_host_buffer_init(TarnGpu *gpu, HostBuffer *host, size_t bytes, GError **error)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = bytes,
                               .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (!gpu_succeeded(vkCreateBuffer(gpu->device, &info, NULL, &host->buffer), "vkCreateBuffer",
                       error))
        return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, host->buffer, &needs);
    uint32_t type =
        find_type(gpu, needs.memoryTypeBits,
                  VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                  VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return allocate_memory(gpu, needs.size, type, &host->memory, error) &&
           gpu_succeeded(vkBindBufferMemory(gpu->device, host->buffer, host->memory, 0),
                         "vkBindBufferMemory", error) &&
           gpu_succeeded(
               vkMapMemory(gpu->device, host->memory, 0, VK_WHOLE_SIZE, 0, (void **)&host->mapped),
               "vkMapMemory", error);
}

void gpu_host_buffer_clear(TarnGpu *gpu, HostBuffer *host)
{
    vkDestroyBuffer(gpu->device, host->buffer, NULL);
    vkFreeMemory(gpu->device, host->memory, NULL);
}
