#pragma once

#include "gpu/abilities.h"
#include "gpu/budget.h"

#include <glib/gi18n-lib.h>
#include <vulkan/vulkan.h>

enum {
    SLOT_COUNT = 2, /* one records while the other runs */
    SLOT_DISPATCHES = 1024,
    SLOT_MARKS = 256,
    SLOT_UNIFORM_BYTES = 2 << 20,
    SLOT_STAGING_BYTES = 8 << 20,
    FIRST_IMAGE_BINDING = 2,
    FIRST_BUFFER_BINDING = FIRST_IMAGE_BINDING + TARN_GPU_MAX_IMAGES,
};

typedef struct Block Block;

typedef struct {
    Block *block;
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
} Allocation;

struct TarnImage {
    TarnGpu *gpu;
    int references;
    VkImage image;
    VkImageView view;
    Allocation allocation;
};

struct TarnBuffer {
    TarnGpu *gpu;
    VkBuffer buffer;
    Allocation allocation;
};

/* Mapped memory that one submission fills from the front. */
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *mapped;
    size_t used;
} HostBuffer;

typedef struct {
    size_t offset, row_bytes, stride_bytes;
    int rows;
    uint8_t *destination;
} Download;

/* Handles that a submission may still use. */
typedef struct {
    VkImage image;
    VkImageView view;
    VkBuffer buffer;
} Garbage;

/* All that one submission owns. */
typedef struct {
    enum { SLOT_IDLE, SLOT_RECORDING, SLOT_RUNNING } state;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkDescriptorPool descriptors;
    VkQueryPool timestamps;
    HostBuffer uniforms, staging;
    GArray *downloads, *garbage;
    double *meters[SLOT_MARKS]; /* meters[i] is owed the time between marks i and i + 1 */
    uint32_t marks;
    int dispatches;
    double work;
} Slot;

struct TarnGpu {
    TarnGpuInfo info;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceFeatures enabled;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    GError *failure;

    GPtrArray *blocks;
    uint64_t budget_bytes, used_bytes, peak_bytes, reserved_bytes;
    uint64_t full_budget_bytes; /* before any lowering */
    uint64_t refused_bytes;     /* what would have been reserved, had the driver not refused */

    GHashTable *kernels;
    GQueue defined; /* the kernels that were compiled at run time, the latest used first */

    Slot slots[SLOT_COUNT];
    int current_slot;
    double *meter_ms;
    double work_per_ms;
};

/* device.c */
bool gpu_succeeded(VkResult result, const char *call, GError **error);
bool gpu_check(TarnGpu *gpu, VkResult result, const char *call); /* a failure sticks */

/* memory.c */
bool gpu_allocate(TarnGpu *gpu, const VkMemoryRequirements *needs, Allocation *allocation,
                  GError **error);
void gpu_release(TarnGpu *gpu, const Allocation *allocation);
void gpu_free_empty_blocks(TarnGpu *gpu);
bool gpu_host_buffer_init(TarnGpu *gpu, HostBuffer *host, size_t bytes, GError **error);
void gpu_host_buffer_clear(TarnGpu *gpu, HostBuffer *host);

/* submit.c */
bool gpu_slots_init(TarnGpu *gpu, GError **error);
void gpu_slots_clear(TarnGpu *gpu);
Slot *gpu_record(TarnGpu *gpu); /* the slot that is recording; NULL after a failure */
void gpu_barrier(const Slot *slot);
void gpu_submit(TarnGpu *gpu);
void gpu_discard(TarnGpu *gpu, Garbage garbage);

/* kernel.c */
void gpu_kernels_clear(TarnGpu *gpu);
