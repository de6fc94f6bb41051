/* Images and buffers on the device. */
#include "gpu/private.h"

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static void make_usable(const TarnImage *image)
{
    Slot *slot = gpu_record(image->gpu);
    if (!slot)
        return;
    /* The memory may have held another image a moment ago, so its writers go first. */
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->image,
        .subresourceRange = whole_image};
    VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    vkCmdPipelineBarrier(slot->commands, stages, stages, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static bool create_image(TarnImage *image, int width, int height, VkFormat format, GError **error)
{
    VkDevice device = image->gpu->device;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {(uint32_t)width, (uint32_t)height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_STORAGE_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage made = VK_NULL_HANDLE;
    if (!gpu_succeeded(vkCreateImage(device, &info, NULL, &made), "vkCreateImage", error))
        return false;
    image->image = made;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image->image, &needs);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = whole_image};
    return gpu_allocate(image->gpu, &needs, &image->allocation, error) &&
           gpu_succeeded(vkBindImageMemory(device, image->image, image->allocation.memory,
                                           image->allocation.offset),
                         "vkBindImageMemory", error) &&
           gpu_succeeded(vkCreateImageView(device, &view, NULL, &image->view), "vkCreateImageView",
                         error);
}

TarnImage *tarn_image_new(TarnGpu *gpu, int width, int height, TarnImageFormat format,
                          GError **error)
{
    if (MAX(width, height) > gpu->info.max_image_side) {
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_FAILED,
                    _("A step needs %d × %d samples at once, but this device holds at most %d a "
                      "side. Choose a smaller size or grid."),
                    width, height, gpu->info.max_image_side);
        return NULL;
    }
    TarnImage *image = g_new(TarnImage, 1);
    *image = (TarnImage){.gpu = gpu, .references = 1};
    VkFormat vulkan_format = format == TARN_IMAGE_INT ? VK_FORMAT_R32_SINT : VK_FORMAT_R32_SFLOAT;
    if (!create_image(image, width, height, vulkan_format, error)) {
        tarn_image_unref(image);
        return NULL;
    }
    make_usable(image);
    return image;
}

TarnImage *tarn_image_ref(TarnImage *image)
{
    image->references++;
    return image;
}

void tarn_image_unref(TarnImage *image)
{
    if (--image->references > 0)
        return;
    gpu_release(image->gpu, &image->allocation);
    gpu_discard(image->gpu, (Garbage){.image = image->image, .view = image->view});
    g_free(image);
}

bool tarn_image_is_shared(const TarnImage *image)
{
    return image->references > 1;
}

void tarn_image_clear(TarnImage *image, float value)
{
    Slot *slot = gpu_record(image->gpu);
    if (!slot)
        return;
    VkClearColorValue clear = {.float32 = {value}};
    vkCmdClearColorImage(slot->commands, image->image, VK_IMAGE_LAYOUT_GENERAL, &clear, 1,
                         &whole_image);
    gpu_barrier(slot);
}

static bool create_buffer(TarnBuffer *buffer, size_t bytes, GError **error)
{
    VkDevice device = buffer->gpu->device;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = MAX(bytes, sizeof(uint32_t)),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer made = VK_NULL_HANDLE;
    if (!gpu_succeeded(vkCreateBuffer(device, &info, NULL, &made), "vkCreateBuffer", error))
        return false;
    buffer->buffer = made;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer->buffer, &needs);
    return gpu_allocate(buffer->gpu, &needs, &buffer->allocation, error) &&
           gpu_succeeded(vkBindBufferMemory(device, buffer->buffer, buffer->allocation.memory,
                                            buffer->allocation.offset),
                         "vkBindBufferMemory", error);
}

TarnBuffer *tarn_buffer_new(TarnGpu *gpu, size_t bytes, GError **error)
{
    if (bytes > gpu->limits.maxStorageBufferRange) {
        g_set_error(error, TARN_GPU_ERROR, TARN_GPU_ERROR_FAILED,
                    _("A step needs a list of %zu MiB, but this device holds at most %u MiB in "
                      "one. Choose a smaller grid."),
                    bytes >> 20, gpu->limits.maxStorageBufferRange >> 20);
        return NULL;
    }
    TarnBuffer *buffer = g_new(TarnBuffer, 1);
    *buffer = (TarnBuffer){.gpu = gpu};
    if (!create_buffer(buffer, bytes, error)) {
        tarn_buffer_free(buffer);
        return NULL;
    }
    return buffer;
}

void tarn_buffer_free(TarnBuffer *buffer)
{
    gpu_release(buffer->gpu, &buffer->allocation);
    gpu_discard(buffer->gpu, (Garbage){.buffer = buffer->buffer});
    g_free(buffer);
}
