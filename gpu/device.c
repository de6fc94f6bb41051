/* Finding, choosing and opening a Vulkan device. */
#include "gpu/private.h"

#include <string.h>

G_DEFINE_QUARK(tarn_gpu_error, tarn_gpu_error)

typedef struct {
    TarnGpuInfo info;
    VkPhysicalDevice physical;
    uint32_t queue_family;
    int rank;
} Candidate;

bool gpu_succeeded(VkResult result, const char *call, GError **error)
{
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS: /* a driver need allow only 4096 allocations */
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_MEMORY,
                    _("The GPU ran out of memory. Close other programs that use it, lower the "
                      "nodes' “grid”, or choose another device in Preferences or with --device."));
        return false;
    case VK_ERROR_DEVICE_LOST:
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_LOST,
                    _("The GPU stopped responding. Try again, or choose another device in "
                      "Preferences or with --device."));
        return false;
    default:
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_FAILED,
                    _("The Vulkan driver failed in %s (code %d). Update the graphics driver, or "
                      "choose another device in Preferences or with --device."),
                    call, result);
        return false;
    }
}

bool gpu_check(TarnGpu *gpu, VkResult result, const char *call)
{
    return !gpu->failure && gpu_succeeded(result, call, &gpu->failure);
}

bool tarn_gpu_has_failed(const TarnGpu *gpu)
{
    return gpu->failure != NULL;
}

void tarn_gpu_simulate_loss(TarnGpu *gpu)
{
    gpu_check(gpu, VK_ERROR_DEVICE_LOST, "");
}

static void set_no_device_error(GError **error)
{
    g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_NO_DEVICE,
                _("No Vulkan 1.2 device was found. Install your graphics card's Vulkan driver, or "
                  "the package mesa-vulkan-drivers to run on the processor."));
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_validation_error(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
    const VkDebugUtilsMessengerCallbackDataEXT *message, void *data)
{
    g_error("Vulkan validation: %s", message->pMessage);
    return VK_FALSE;
}

static VkInstance create_instance(bool validate, GError **error)
{
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "Tarn",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application,
                                   .enabledLayerCount = validate,
                                   .ppEnabledLayerNames = &layer,
                                   .enabledExtensionCount = validate,
                                   .ppEnabledExtensionNames = &extension};
    VkInstance instance = VK_NULL_HANDLE;
    VkResult result = vkCreateInstance(&create, NULL, &instance);
    if (result == VK_SUCCESS)
        return instance;
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_FAILED,
                    _("TARN_VALIDATE is set, but the validation layer is missing. Install the "
                      "package vulkan-validationlayers."));
    else
        set_no_device_error(error);
    return VK_NULL_HANDLE;
}

static void make_validation_fatal(TarnGpu *gpu)
{
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_validation_error};
    create(gpu->instance, &info, NULL, &gpu->messenger);
}

static bool find_queue_family(VkPhysicalDevice physical, uint32_t *family)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = G_N_ELEMENTS(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (*family = 0; *family < count; ++*family)
        if (families[*family].queueFlags & VK_QUEUE_COMPUTE_BIT &&
            families[*family].timestampValidBits > 0)
            return true;
    return false;
}

static uint64_t largest_local_heap(VkPhysicalDevice physical)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    uint64_t largest = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = MAX(largest, memory.memoryHeaps[i].size);
    return largest;
}

/* A device may allow an image that no one allocation can hold. */
static int fit_side_to_allocation(int side, uint64_t most_bytes)
{
    enum { PADDING = 256 }; /* for the driver's tiling */
    while (side > PADDING &&
           (uint64_t)(side + PADDING) * (uint64_t)(side + PADDING) * sizeof(float) > most_bytes)
        side -= PADDING;
    return side;
}

static Candidate describe(VkPhysicalDevice physical)
{
    static const struct {
        const char *kind;
        int rank;
    } kinds[] = {
        [VK_PHYSICAL_DEVICE_TYPE_OTHER] = {"virtual", 1},
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = {"integrated", 3},
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = {"discrete", 4},
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = {"virtual", 2},
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = {"software", 0},
    };
    VkPhysicalDeviceProperties basic;
    vkGetPhysicalDeviceProperties(physical, &basic);
    size_t type = basic.deviceType < G_N_ELEMENTS(kinds) ? basic.deviceType : 0;
    Candidate candidate = {.physical = physical, .rank = kinds[type].rank};
    TarnGpuInfo *info = &candidate.info;
    g_strlcpy(info->name, basic.deviceName, sizeof info->name);
    info->kind = kinds[type].kind;
    info->software = basic.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    info->memory_bytes = largest_local_heap(physical);
    info->max_image_side = (int)basic.limits.maxImageDimension2D;
    info->usable = basic.apiVersion >= VK_API_VERSION_1_2 &&
                   basic.limits.maxPerStageDescriptorStorageImages >= TARN_GPU_MAX_IMAGES &&
                   basic.limits.maxPerStageDescriptorStorageBuffers >= TARN_GPU_MAX_BUFFERS &&
                   basic.limits.maxComputeWorkGroupInvocations >= 256 &&
                   find_queue_family(physical, &candidate.queue_family);
    if (!info->usable) {
        candidate.rank = -1;
        return candidate;
    }
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, .pNext = &sizes};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    vkGetPhysicalDeviceProperties2(physical, &all);
    g_snprintf(info->driver, sizeof info->driver, "%s %s", driver.driverName, driver.driverInfo);
    info->max_image_side =
        fit_side_to_allocation(info->max_image_side, sizes.maxMemoryAllocationSize);
    return candidate;
}

static int compare_best_first(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->rank != b->rank)
        return b->rank - a->rank;
    return (b->info.memory_bytes > a->info.memory_bytes) -
           (b->info.memory_bytes < a->info.memory_bytes);
}

static GArray *list_candidates(VkInstance instance, GError **error)
{
    VkPhysicalDevice devices[32];
    uint32_t count = G_N_ELEMENTS(devices);
    if (vkEnumeratePhysicalDevices(instance, &count, devices) < 0 || count == 0) {
        set_no_device_error(error);
        return NULL;
    }
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (uint32_t i = 0; i < count; i++) {
        Candidate candidate = describe(devices[i]);
        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_best_first);
    return candidates;
}

GArray *tarn_gpu_list(GError **error)
{
    VkInstance instance = create_instance(false, error);
    if (!instance)
        return NULL;
    g_autoptr(GArray) candidates = list_candidates(instance, error);
    vkDestroyInstance(instance, NULL);
    if (!candidates)
        return NULL;
    GArray *infos = g_array_new(FALSE, FALSE, sizeof(TarnGpuInfo));
    for (guint i = 0; i < candidates->len; i++)
        g_array_append_val(infos, g_array_index(candidates, Candidate, i).info);
    return infos;
}

static bool is_wanted(const TarnGpuInfo *info, guint index, const char *wanted)
{
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(wanted, 10, 0, 31, &number, NULL))
        return number == index;
    g_autofree char *text = g_strjoin(" ", info->name, info->driver, info->kind,
                                      info->software ? "cpu lavapipe" : NULL, NULL);
    g_autofree char *haystack = g_utf8_casefold(text, -1);
    g_autofree char *needle = g_utf8_casefold(wanted, -1);
    return strstr(haystack, needle) != NULL;
}

static bool choose_device(TarnGpu *gpu, const char *wanted, GError **error)
{
    g_autoptr(GArray) candidates = list_candidates(gpu->instance, error);
    if (!candidates)
        return false;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->info.usable && (!wanted || is_wanted(&candidate->info, i, wanted))) {
            gpu->info = candidate->info;
            gpu->physical = candidate->physical;
            gpu->queue_family = candidate->queue_family;
            return true;
        }
    }
    if (wanted)
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_NO_DEVICE,
                    _("No usable Vulkan device matches “%s”. “tarn-cli devices” lists them."),
                    wanted);
    else
        set_no_device_error(error);
    return false;
}

static bool open_device(TarnGpu *gpu, GError **error)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    gpu->limits = properties.limits;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &gpu->memory);
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(gpu->physical, &offered);
    gpu->enabled.shaderFloat64 = offered.shaderFloat64;

    float priority = 0.5f;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .pEnabledFeatures = &gpu->enabled};
    VkDevice device = VK_NULL_HANDLE;
    if (!gpu_succeeded(vkCreateDevice(gpu->physical, &create, NULL, &device), "vkCreateDevice",
                       error))
        return false;
    gpu->device = device;
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
    return true;
}

TarnGpu *tarn_gpu_new(const TarnGpuOptions *options, GError **error)
{
    g_autoptr(TarnGpu) gpu = g_new0(TarnGpu, 1);
    gpu->blocks = g_ptr_array_new();
    gpu->kernels = g_hash_table_new(g_str_hash, g_str_equal);

    bool validate = g_getenv("TARN_VALIDATE") != NULL;
    gpu->instance = create_instance(validate, error);
    if (!gpu->instance)
        return NULL;
    if (validate)
        make_validation_fatal(gpu);
    const char *wanted = options->device ? options->device : g_getenv("TARN_DEVICE");
    if (!choose_device(gpu, wanted, error) || !open_device(gpu, error) ||
        !gpu_slots_init(gpu, error))
        return NULL;

    /* The desktop, the viewport and the artist's engine need the other half. */
    uint64_t share = gpu->info.memory_bytes / 2;
    gpu->budget_bytes = options->budget_bytes ? options->budget_bytes : share;
    gpu->full_budget_bytes = gpu->budget_bytes;
    gpu->work_per_ms = gpu->info.software ? 2e5 : 4e6;
    return g_steal_pointer(&gpu);
}

void tarn_gpu_free(TarnGpu *gpu)
{
    if (gpu->device) {
        vkDeviceWaitIdle(gpu->device);
        gpu_slots_clear(gpu);
        gpu_kernels_clear(gpu);
        gpu_free_empty_blocks(gpu);
        g_assert(gpu->used_bytes == 0);
        vkDestroyDevice(gpu->device, NULL);
    }
    if (gpu->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
                gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(gpu->instance, gpu->messenger, NULL);
    }
    if (gpu->instance)
        vkDestroyInstance(gpu->instance, NULL);
    g_ptr_array_unref(gpu->blocks);
    g_hash_table_unref(gpu->kernels);
    g_clear_error(&gpu->failure);
    g_free(gpu);
}

const TarnGpuInfo *tarn_gpu_info(const TarnGpu *gpu)
{
    return &gpu->info;
}
