/* Moving samples between images and to and from the host, in bands that fit the staging memory. */
#include "gpu/private.h"

#include <string.h>

enum { SAMPLE_BYTES = 4 };

static const VkImageSubresourceLayers only_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

void tarn_image_copy(TarnImage *from, TarnRect part, TarnImage *to, int to_x, int to_y)
{
    Slot *slot = gpu_record(from->gpu);
    if (!slot)
        return;
    VkImageCopy region = {.srcSubresource = only_layer,
                          .srcOffset = {part.x, part.y, 0},
                          .dstSubresource = only_layer,
                          .dstOffset = {to_x, to_y, 0},
                          .extent = {(uint32_t)part.width, (uint32_t)part.height, 1}};
    vkCmdCopyImage(slot->commands, from->image, VK_IMAGE_LAYOUT_GENERAL, to->image,
                   VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    gpu_barrier(slot);
}

/* Reserves staging memory for as many rows of part, from row on, as fit. */
static Slot *stage_band(TarnGpu *gpu, TarnRect part, int row, VkBufferImageCopy *band)
{
    size_t row_bytes = (size_t)part.width * SAMPLE_BYTES;
    Slot *slot = gpu_record(gpu);
    if (slot && slot->staging.used + row_bytes > SLOT_STAGING_BYTES) {
        gpu_submit(gpu);
        slot = gpu_record(gpu);
    }
    if (!slot)
        return NULL;
    size_t rows =
        MIN((size_t)(part.height - row), (SLOT_STAGING_BYTES - slot->staging.used) / row_bytes);
    *band = (VkBufferImageCopy){.bufferOffset = slot->staging.used,
                                .imageSubresource = only_layer,
                                .imageOffset = {part.x, part.y + row, 0},
                                .imageExtent = {(uint32_t)part.width, (uint32_t)rows, 1}};
    slot->staging.used += rows * row_bytes;
    return slot;
}

void tarn_image_upload(TarnImage *image, TarnRect part, const void *samples, size_t stride)
{
    size_t row_bytes = (size_t)part.width * SAMPLE_BYTES;
    for (int row = 0; row < part.height;) {
        VkBufferImageCopy band;
        Slot *slot = stage_band(image->gpu, part, row, &band);
        if (!slot)
            return;
        for (size_t i = 0; i < band.imageExtent.height; i++, row++)
            memcpy(slot->staging.mapped + band.bufferOffset + i * row_bytes,
                   (const uint8_t *)samples + (size_t)row * stride * SAMPLE_BYTES, row_bytes);
        vkCmdCopyBufferToImage(slot->commands, slot->staging.buffer, image->image,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &band);
        gpu_barrier(slot);
    }
}

void tarn_image_download(TarnImage *image, TarnRect part, void *samples, size_t stride)
{
    for (int row = 0; row < part.height;) {
        VkBufferImageCopy band;
        Slot *slot = stage_band(image->gpu, part, row, &band);
        if (!slot)
            return;
        vkCmdCopyImageToBuffer(slot->commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                               slot->staging.buffer, 1, &band);
        gpu_barrier(slot);
        Download download = {.offset = band.bufferOffset,
                             .row_bytes = (size_t)part.width * SAMPLE_BYTES,
                             .stride_bytes = stride * SAMPLE_BYTES,
                             .rows = (int)band.imageExtent.height,
                             .destination =
                                 (uint8_t *)samples + (size_t)row * stride * SAMPLE_BYTES};
        g_array_append_val(slot->downloads, download);
        row += download.rows;
    }
}

void tarn_buffer_upload(TarnBuffer *buffer, const void *data, size_t bytes)
{
    enum { CHUNK_BYTES = SLOT_STAGING_BYTES / 8 };
    for (size_t done = 0; done < bytes; done += CHUNK_BYTES) {
        size_t size = MIN(bytes - done, CHUNK_BYTES);
        TarnRect row = {0, 0, (int)((size + SAMPLE_BYTES - 1) / SAMPLE_BYTES), 1};
        VkBufferImageCopy band;
        Slot *slot = stage_band(buffer->gpu, row, 0, &band);
        if (!slot)
            return;
        memcpy(slot->staging.mapped + band.bufferOffset, (const uint8_t *)data + done, size);
        vkCmdCopyBuffer(slot->commands, slot->staging.buffer, buffer->buffer, 1,
                        &(VkBufferCopy){band.bufferOffset, done, size});
        gpu_barrier(slot);
    }
}
