#include "app/render/offscreen.h"

#include "app/render/gl.h"
#include "core/io/raster.h"

#include <epoxy/egl.h>
#include <string.h>

struct TarnOffscreen {
    EGLDisplay display;
    EGLContext context;
    TarnRenderer *renderer;
    GlTarget target;
};

static bool open_display(TarnOffscreen *self, EGLenum platform, void *device)
{
    static const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    static const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    bool es = g_getenv("TARN_GLES") != NULL;
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (!display || !eglInitialize(display, NULL, NULL))
        return false;
    EGLContext context =
        eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)
            ? eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, es ? embedded : desktop)
            : NULL;
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    self->display = display;
    self->context = context;
    return true;
}

static bool open_best_display(TarnOffscreen *self)
{
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_base"))
        return false;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(G_N_ELEMENTS(devices), devices, &count);
    for (int i = 0; i < count; i++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        if (!(extensions && strstr(extensions, "EGL_MESA_device_software")) &&
            open_display(self, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    }
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           open_display(self, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

TarnOffscreen *tarn_offscreen_new(GError **error)
{
    g_autoptr(TarnOffscreen) self = g_new0(TarnOffscreen, 1);
    if (!open_best_display(self)) {
        tarn_fail(error,
                  _("No EGL driver with OpenGL 3.3 was found. Install your graphics card's, or "
                    "the packages libegl1, libegl-mesa0, libgl1 and libgl1-mesa-dri."));
        return NULL;
    }
    self->renderer = tarn_renderer_new(error);
    return self->renderer ? g_steal_pointer(&self) : NULL;
}

void tarn_offscreen_free(TarnOffscreen *offscreen)
{
    if (offscreen->context) {
        gl_target_clear(&offscreen->target);
        g_clear_pointer(&offscreen->renderer, tarn_renderer_free);
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(offscreen->display, offscreen->context);
        eglTerminate(offscreen->display);
    }
    g_free(offscreen);
}

const char *tarn_offscreen_name(const TarnOffscreen *offscreen)
{
    return (const char *)glGetString(GL_RENDERER);
}

bool tarn_offscreen_draw(TarnOffscreen *offscreen, const TarnFrame *frame, GError **error)
{
    gl_target_bind(&offscreen->target, frame->width, frame->height, 0);
    tarn_renderer_draw(offscreen->renderer, frame);
    glFinish();
    GLenum code = glGetError();
    return code == GL_NO_ERROR ||
           tarn_fail(error, _("OpenGL could not draw the picture (code %#x). Try a smaller size."),
                     code);
}

static bool write_halved(TarnRasterWriter *writer, const uint8_t *pixels, TarnGrid grid,
                         GError **error)
{
    size_t width = (size_t)grid.width;
    g_autofree float *line = g_new(float, 3 * width);
    float *planes[] = {line, line + width, line + 2 * width};
    for (size_t row = (size_t)grid.height; row-- > 0;) {
        const uint8_t *lower = pixels + 16 * row * width;
        const uint8_t *upper = lower + 8 * width;
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < 3; c++)
                planes[c][x] = (float)(lower[8 * x + c] + lower[8 * x + 4 + c] + upper[8 * x + c] +
                                       upper[8 * x + 4 + c]) /
                               4;
        if (!tarn_raster_writer_add(writer, planes, 1, error))
            return false;
    }
    return tarn_raster_writer_finish(writer, error);
}

bool tarn_offscreen_write_png(TarnOffscreen *offscreen, const TarnFrame *frame, const char *path,
                              GError **error)
{
    TarnRasterLayout layout = {TARN_FORMAT_PNG8, {frame->width, frame->height}, 3, 0, 255};
    TarnFrame large = *frame;
    large.width *= 2;
    large.height *= 2;
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, error);
    if (!file || !tarn_offscreen_draw(offscreen, &large, error))
        return false;
    g_autofree uint8_t *pixels = g_malloc(16 * tarn_grid_count(layout.grid));
    glReadPixels(0, 0, large.width, large.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    g_autoptr(TarnRasterWriter) writer = tarn_raster_writer_new(file, &layout, error);
    return writer && write_halved(writer, pixels, layout.grid, error) &&
           tarn_new_file_commit(file, error);
}
