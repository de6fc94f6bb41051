/* A mesh's textures, through gdk-pixbuf. */
#include "core/mesh/modules/assimp_module.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>

enum { LARGEST_SHOWN = 2048, LARGEST_READ = 16384 };

/* A size of zero stops the loader before it allocates. Drawings, which can refer to other files,
 * are no textures. */
static void check_size(GdkPixbufLoader *loader, int width, int height, bool *refused)
{
    GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(loader);
    *refused =
        MAX(width, height) > LARGEST_READ || (format && gdk_pixbuf_format_is_scalable(format));
    if (*refused)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static GdkPixbuf *read_picture(GBytes *file)
{
    bool refused = false;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
    g_signal_connect(loader, "size-prepared", G_CALLBACK(check_size), &refused);
    bool read = g_bytes_get_size(file) && gdk_pixbuf_loader_write_bytes(loader, file, NULL);
    read = gdk_pixbuf_loader_close(loader, NULL) && read && !refused;
    GdkPixbuf *picture = read ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    return picture ? g_object_ref(picture) : NULL;
}

static GBytes *as_png_or_jpeg(GBytes *file, GdkPixbuf *picture)
{
    gsize size = 0;
    const char *start = g_bytes_get_data(file, &size);
    if (size > 4 && (!memcmp(start, "\x89PNG", 4) || !memcmp(start, "\xff\xd8", 2)))
        return g_bytes_ref(file);
    char *data = NULL;
    return gdk_pixbuf_save_to_buffer(picture, &data, &size, "png", NULL, NULL)
               ? g_bytes_new_take(data, size)
               : NULL;
}

void picture_decode(GBytes *file, TarnTexture *texture)
{
    g_autoptr(GdkPixbuf) picture = read_picture(file);
    if (!picture || !(texture->file = as_png_or_jpeg(file, picture)))
        return;
    texture->width = MIN(gdk_pixbuf_get_width(picture), LARGEST_SHOWN);
    texture->height = MIN(gdk_pixbuf_get_height(picture), LARGEST_SHOWN);
    g_autoptr(GdkPixbuf) shown =
        gdk_pixbuf_scale_simple(picture, texture->width, texture->height, GDK_INTERP_BILINEAR);
    g_autoptr(GdkPixbuf) rgba = gdk_pixbuf_add_alpha(shown, FALSE, 0, 0, 0);
    texture->rgba = gdk_pixbuf_read_pixel_bytes(rgba);
    const uint8_t *bytes = g_bytes_get_data(texture->rgba, NULL);
    for (size_t i = 3; i < g_bytes_get_size(texture->rgba); i += 4)
        texture->cut_out |= bytes[i] < 128;
}
