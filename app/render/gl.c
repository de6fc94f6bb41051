#include "app/render/gl.h"

#include "app/render/renderer.h"

#include <gio/gio.h>
#include <string.h>

bool tarn_gl_is_software(void)
{
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe")) &&
           !g_getenv("TARN_FULL_GL");
}

static void append_files(GString *text, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name; name++) {
        g_autofree char *path = g_strconcat("/tarn/viewport/", *name, NULL);
        g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
        g_string_append_printf(text, "#line 1\n%s", (const char *)g_bytes_get_data(bytes, NULL));
    }
}

static bool attach_shader(GLuint program, GLenum kind, const char *name, const char *defines,
                          GError **error)
{
    g_autoptr(GString) text = g_string_new(
        epoxy_is_desktop_gl()       ? "#version 330 core\n"
        : kind == GL_COMPUTE_SHADER ? "#version 310 es\n"
                                    : "#version 300 es\nprecision highp float;\nprecision highp "
                                      "int;\nprecision highp sampler2D;\n");
    g_string_append(text, defines);
    g_string_append(text, tarn_gl_is_software() ? "#define THRIFTY\n" : "");
    g_string_append(text, kind == GL_FRAGMENT_SHADER ? "#define FRAGMENT\n" : "");
    append_files(text, kind == GL_COMPUTE_SHADER ? "" : "common.glsl lighting.glsl");
    append_files(text, name);
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, (const char *[]){text->str}, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[1024] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ||
           tarn_fail(error, _("The OpenGL driver refused the shader %s: %s"), name, log);
}

static GLuint finish_program(GLuint program, bool compiled, const char *name, GError **error)
{
    if (compiled) {
        glLinkProgram(program);
        GLint linked = 0;
        char log[1024] = "";
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        if (linked)
            return program;
        tarn_fail(error, _("The OpenGL driver refused the shader %s: %s"), name, log);
    }
    glDeleteProgram(program);
    return 0;
}

GLuint gl_program_new(const char *vertex, const char *fragment, const char *defines, GError **error)
{
    GLuint program = glCreateProgram();
    bool compiled = attach_shader(program, GL_VERTEX_SHADER, vertex, defines, error) &&
                    attach_shader(program, GL_FRAGMENT_SHADER, fragment, defines, error);
    return finish_program(program, compiled, fragment, error);
}

/* By extensions, since some drivers give no newer a context than was asked for. */
GLuint gl_compute_program_new(const char *name)
{
    static const char *const needs[] = {"GL_ARB_compute_shader",
                                        "GL_ARB_shader_storage_buffer_object",
                                        "GL_ARB_shading_language_420pack"};
    g_autoptr(GString) defines = g_string_new("");
    bool able = epoxy_is_desktop_gl() ? epoxy_has_gl_extension("GL_ARB_draw_indirect")
                                      : epoxy_gl_version() >= 31;
    for (size_t i = 0; epoxy_is_desktop_gl() && i < G_N_ELEMENTS(needs); i++) {
        able &= epoxy_has_gl_extension(needs[i]);
        g_string_append_printf(defines, "#extension %s : require\n", needs[i]);
    }
    GLint buffers = 0;
    if (able)
        glGetIntegerv(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, &buffers);
    if (buffers < 8)
        return 0;
    g_autoptr(GError) error = NULL;
    GLuint program = glCreateProgram();
    program = finish_program(program,
                             attach_shader(program, GL_COMPUTE_SHADER, name, defines->str, &error),
                             name, &error);
    if (error)
        g_message("%s", error->message);
    return program;
}

void gl_set_floats(GLuint program, const char *name, int count, const float *values)
{
    GLint place = glGetUniformLocation(program, name);
    (count == 1   ? glUniform1fv
     : count == 2 ? glUniform2fv
     : count == 3 ? glUniform3fv
                  : glUniform4fv)(place, 1, values);
}

void gl_texture_fill(GLuint *texture, TextureKind kind, int width, int height, const void *data)
{
    static const struct {
        GLint stored;
        GLenum channels, type;
    } formats[] = {{GL_R32F, GL_RED, GL_FLOAT},
                   {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                   {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT}};
    if (!*texture)
        glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, formats[kind].stored, width, height, 0, formats[kind].channels,
                 formats[kind].type, data);
    bool filtered = kind != TEXTURE_FLOATS; /* OpenGL ES need not filter floats */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    filtered ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filtered ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (filtered && data)
        glGenerateMipmap(GL_TEXTURE_2D);
}

void gl_texture_revise(TextureKind kind, TarnRect part, int width, const void *data)
{
    bool floats = kind == TEXTURE_FLOATS;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, width);
    glTexSubImage2D(GL_TEXTURE_2D, 0, part.x, part.y, part.width, part.height,
                    floats ? GL_RED : GL_RGBA, floats ? GL_FLOAT : GL_UNSIGNED_BYTE,
                    (const uint8_t *)data + 4 * ((size_t)part.y * (size_t)width + (size_t)part.x));
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    if (!floats)
        glGenerateMipmap(GL_TEXTURE_2D);
}

void gl_texture_repeat(void)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
}

bool gl_can_keep_sharp(void)
{
    const char *name = (const char *)glGetString(GL_RENDERER); /* whatever TARN_FULL_GL says */
    return !strstr(name, "pipe") && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic");
}

void gl_texture_keep_sharp(void)
{
    if (gl_can_keep_sharp())
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    else /* one look-up a pixel, not two */
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
}

void gl_attribute(GLuint location, int components, GLenum type, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, type, type != GL_FLOAT, (GLsizei)stride,
                          GSIZE_TO_POINTER(offset));
}

static GLuint attach_storage(GLenum attachment, GLenum format, int width, int height, int samples)
{
    GLuint storage = 0;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
    return storage;
}

void gl_target_bind(GlTarget *target, int width, int height, int samples)
{
    if (target->width != width || target->height != height || target->samples != samples) {
        gl_target_clear(target);
        glGenFramebuffers(1, &target->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        target->colour = attach_storage(GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height, samples);
        target->depth =
            attach_storage(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height, samples);
        target->width = width;
        target->height = height;
        target->samples = samples;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
}

void gl_target_clear(GlTarget *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->colour);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (GlTarget){0};
}

void gl_target_copy(const GlTarget *from, GLuint to, int width, int height)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, from->width, from->height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      from->width == width ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
    glViewport(0, 0, width, height);
}
