/* Compute pipelines, made on first use from SPIR-V that is embedded or given, and their dispatch.
 */
#include "gpu/private.h"

#include <gio/gio.h>
#include <string.h>

enum { MAX_BINDINGS = FIRST_BUFFER_BINDING + TARN_GPU_MAX_BUFFERS, MOST_DEFINED = 64 };

typedef struct {
    char *name; /* these two only if it was defined at run time */
    GBytes *spirv;
    VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
    uint32_t binding_count;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Kernel;

static void add_binding(Kernel *kernel, uint32_t binding, VkDescriptorType type)
{
    kernel->bindings[kernel->binding_count++] =
        (VkDescriptorSetLayoutBinding){binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
}

static bool create_layout(TarnGpu *gpu, Kernel *kernel, const TarnDispatch *dispatch)
{
    for (uint32_t i = 0; i < FIRST_IMAGE_BINDING; i++)
        add_binding(kernel, i, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    for (uint32_t i = 0; i < TARN_GPU_MAX_IMAGES && dispatch->images[i]; i++)
        add_binding(kernel, FIRST_IMAGE_BINDING + i, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    for (uint32_t i = 0; i < TARN_GPU_MAX_BUFFERS && dispatch->buffers[i]; i++)
        add_binding(kernel, FIRST_BUFFER_BINDING + i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);

    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = kernel->binding_count,
                                           .pBindings = kernel->bindings};
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, TARN_GPU_MAX_PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &kernel->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &push};
    return gpu_check(gpu, vkCreateDescriptorSetLayout(gpu->device, &set, NULL, &kernel->set_layout),
                     "vkCreateDescriptorSetLayout") &&
           gpu_check(gpu, vkCreatePipelineLayout(gpu->device, &layout, NULL, &kernel->layout),
                     "vkCreatePipelineLayout");
}

static void create_pipeline(TarnGpu *gpu, Kernel *kernel, const char *name)
{
    g_autofree char *path = g_strconcat("/tarn/kernels/", name, ".spv", NULL);
    g_autoptr(GBytes) spirv =
        kernel->spirv ? g_bytes_ref(kernel->spirv) : g_resources_lookup_data(path, 0, NULL);
    if (!spirv)
        g_error("The kernel %s is not in shaders/meson.build", name);

    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = g_bytes_get_size(spirv),
                                     .pCode = g_bytes_get_data(spirv, NULL)};
    VkComputePipelineCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = kernel->layout};
    if (!gpu_check(gpu, vkCreateShaderModule(gpu->device, &code, NULL, &pipeline.stage.module),
                   "vkCreateShaderModule"))
        return;
    gpu_check(gpu,
              vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &pipeline, NULL,
                                       &kernel->pipeline),
              "vkCreateComputePipelines");
    vkDestroyShaderModule(gpu->device, pipeline.stage.module, NULL);
}

/* A kernel's first dispatch fixes how many images and buffers it takes. */
static const Kernel *find_kernel(TarnGpu *gpu, const TarnDispatch *dispatch)
{
    Kernel *kernel = g_hash_table_lookup(gpu->kernels, dispatch->kernel);
    if (!kernel) {
        kernel = g_new0(Kernel, 1);
        g_hash_table_insert(gpu->kernels, (char *)dispatch->kernel, kernel);
    }
    if (!kernel->binding_count && create_layout(gpu, kernel, dispatch))
        create_pipeline(gpu, kernel, dispatch->kernel);
    return kernel;
}

static void free_kernel(TarnGpu *gpu, Kernel *kernel)
{
    vkDestroyPipeline(gpu->device, kernel->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, kernel->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, kernel->set_layout, NULL);
    g_clear_pointer(&kernel->spirv, g_bytes_unref);
    g_free(kernel->name);
    g_free(kernel);
}

/* Half of them at once, since that must wait for the commands that may use them. */
static void forget_old_kernels(TarnGpu *gpu)
{
    if (!tarn_gpu_wait(gpu, NULL))
        return;
    while (gpu->defined.length > MOST_DEFINED / 2) {
        Kernel *kernel = g_queue_pop_tail(&gpu->defined);
        g_hash_table_remove(gpu->kernels, kernel->name);
        free_kernel(gpu, kernel);
    }
}

void tarn_gpu_define_kernel(TarnGpu *gpu, const char *name, GBytes *spirv)
{
    Kernel *kernel = g_hash_table_lookup(gpu->kernels, name);
    if (!kernel) {
        kernel = g_new(Kernel, 1);
        *kernel = (Kernel){g_strdup(name), g_bytes_ref(spirv)};
        g_hash_table_insert(gpu->kernels, kernel->name, kernel);
    }
    g_queue_remove(&gpu->defined, kernel);
    g_queue_push_head(&gpu->defined, kernel);
    if (gpu->defined.length > MOST_DEFINED)
        forget_old_kernels(gpu);
}

/* A module's capabilities come first after its header, in two words each. */
bool tarn_gpu_lacks_doubles_for(const TarnGpu *gpu, GBytes *spirv)
{
    enum { HEADER_WORDS = 5, OP_CAPABILITY = 2 << 16 | 17, FLOAT64 = 10 };
    const uint32_t *words = g_bytes_get_data(spirv, NULL);
    size_t count = g_bytes_get_size(spirv) / sizeof *words;
    for (size_t i = HEADER_WORDS; i + 1 < count && words[i] == OP_CAPABILITY; i += 2)
        if (words[i + 1] == FLOAT64)
            return !gpu->enabled.shaderFloat64;
    return false;
}

void gpu_kernels_clear(TarnGpu *gpu)
{
    GHashTableIter iter;
    Kernel *kernel = NULL;
    g_hash_table_iter_init(&iter, gpu->kernels);
    while (g_hash_table_iter_next(&iter, NULL, (void **)&kernel))
        free_kernel(gpu, kernel);
    g_queue_clear(&gpu->defined);
}

static VkDescriptorBufferInfo stage_uniform(Slot *slot, TarnBytes bytes)
{
    enum { ALIGNMENT = 256 }; /* the most that Vulkan lets a device ask for */
    g_assert(bytes.size <= TARN_GPU_MAX_UNIFORM_BYTES);
    size_t size = (MAX(bytes.size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    VkDescriptorBufferInfo info = {slot->uniforms.buffer, slot->uniforms.used, size};
    if (bytes.size)
        memcpy(slot->uniforms.mapped + slot->uniforms.used, bytes.data, bytes.size);
    slot->uniforms.used += size;
    return info;
}

static void write_descriptors(TarnGpu *gpu, Slot *slot, const Kernel *kernel,
                              const TarnDispatch *dispatch, VkDescriptorSet set)
{
    VkWriteDescriptorSet writes[MAX_BINDINGS];
    VkDescriptorImageInfo images[MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[MAX_BINDINGS];
    for (uint32_t i = 0; i < kernel->binding_count; i++) {
        uint32_t binding = kernel->bindings[i].binding;
        if (binding < FIRST_IMAGE_BINDING)
            buffers[i] = stage_uniform(slot, dispatch->uniforms[binding]);
        else if (binding < FIRST_BUFFER_BINDING)
            images[i] = (VkDescriptorImageInfo){
                .imageView = dispatch->images[binding - FIRST_IMAGE_BINDING]->view,
                .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        else
            buffers[i] = (VkDescriptorBufferInfo){
                dispatch->buffers[binding - FIRST_BUFFER_BINDING]->buffer, 0, VK_WHOLE_SIZE};
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = set,
                                           .dstBinding = binding,
                                           .descriptorCount = 1,
                                           .descriptorType = kernel->bindings[i].descriptorType,
                                           .pImageInfo = &images[i],
                                           .pBufferInfo = &buffers[i]};
    }
    vkUpdateDescriptorSets(gpu->device, kernel->binding_count, writes, 0, NULL);
}

static bool is_full(const TarnGpu *gpu, const Slot *slot)
{
    return slot->work >= tarn_gpu_slice_work(gpu) || slot->dispatches == SLOT_DISPATCHES ||
           slot->uniforms.used + 2 * (size_t)TARN_GPU_MAX_UNIFORM_BYTES > SLOT_UNIFORM_BYTES;
}

/* Recording many small passes takes as long as running them, so an idle device gets what there is.
 */
static bool would_idle(const TarnGpu *gpu, const Slot *slot)
{
    enum { WORTH_A_SUBMISSION = 32 };
    const Slot *other = &gpu->slots[(gpu->current_slot + 1) % SLOT_COUNT];
    return !gpu->info.software && slot->dispatches % WORTH_A_SUBMISSION == 0 &&
           (other->state == SLOT_IDLE || vkGetFenceStatus(gpu->device, other->fence) == VK_SUCCESS);
}

void tarn_gpu_dispatch(TarnGpu *gpu, const TarnDispatch *dispatch)
{
    const Kernel *kernel = find_kernel(gpu, dispatch);
    Slot *slot = gpu_record(gpu);
    if (!slot)
        return;
    VkDescriptorSetAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = slot->descriptors,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &kernel->set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    if (!gpu_check(gpu, vkAllocateDescriptorSets(gpu->device, &allocate, &set),
                   "vkAllocateDescriptorSets"))
        return;
    write_descriptors(gpu, slot, kernel, dispatch, set);

    vkCmdBindPipeline(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    vkCmdBindDescriptorSets(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1,
                            &set, 0, NULL);
    if (dispatch->push.size)
        vkCmdPushConstants(slot->commands, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           (uint32_t)dispatch->push.size, dispatch->push.data);
    vkCmdDispatch(slot->commands, dispatch->groups[0], dispatch->groups[1], 1);
    gpu_barrier(slot);

    slot->dispatches++;
    slot->work += dispatch->work;
    if (is_full(gpu, slot) || would_idle(gpu, slot))
        gpu_submit(gpu);
}
