#include "core/mesh/texture.h"

#include <png.h>

TarnTexture tarn_texture_of_picture(const uint8_t *rgba, int width, int height)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *encoded = g_malloc(size);
    if (!png_image_write_to_memory(&image, encoded, &size, 0, rgba, 0, NULL))
        g_error("%s", image.message);
    return (TarnTexture){g_bytes_new_take(g_realloc(encoded, size), size),
                         g_bytes_new(rgba, 4 * (size_t)width * (size_t)height), width, height};
}

void tarn_mesh_use_picture(TarnMesh *mesh, const uint8_t *rgba, int width, int height)
{
    TarnTexture texture = tarn_texture_of_picture(rgba, width, height);
    tarn_mesh_use(mesh, &texture, false);
    g_bytes_unref(texture.file);
    g_bytes_unref(texture.rgba);
}
