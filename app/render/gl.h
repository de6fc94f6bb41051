/* Programs, textures and framebuffers. */
#pragma once

#include "core/base/grid.h"

#include <epoxy/gl.h>

/* Each is from files in shaders/viewport, with spaces between their names, after common.glsl and
 * lighting.glsl. Returns 0 on failure. */
GLuint gl_program_new(const char *vertex, const char *fragment, const char *defines,
                      GError **error);

GLuint gl_compute_program_new(const char *name); /* 0 where there are no such shaders */

/* A float or vector uniform of the program in use. */
void gl_set_floats(GLuint program, const char *name, int count, const float *values);

typedef enum { TEXTURE_FLOATS, TEXTURE_BYTES, TEXTURE_HALVES } TextureKind;

/* Makes *texture if it is 0, and leaves it bound. data may be NULL. All but floats get mipmaps. */
void gl_texture_fill(GLuint *texture, TextureKind kind, int width, int height, const void *data);

/* Replaces a part of the bound texture, of floats or bytes. data is all of it, width a row. */
void gl_texture_revise(TextureKind kind, TarnRect part, int width, const void *data);

bool gl_can_keep_sharp(void); /* with anisotropic filtering */

/* Of the bound texture. */
void gl_texture_repeat(void);
void gl_texture_keep_sharp(void); /* at a slant */

/* From the bound buffer. Integers count from 0 to 1. */
void gl_attribute(GLuint location, int components, GLenum type, size_t stride, size_t offset);

/* Somewhere to draw, with depth. */
typedef struct {
    GLuint framebuffer, colour, depth;
    int width, height, samples;
} GlTarget;

void gl_target_bind(GlTarget *target, int width, int height, int samples);
void gl_target_clear(GlTarget *target);

/* Stretches one framebuffer's picture over another, which it leaves bound. */
void gl_target_copy(const GlTarget *from, GLuint to, int width, int height);
