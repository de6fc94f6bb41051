#include "app/render/renderer.h"

#include "app/render/patches.h"

#include <string.h>

/* The texture units, named as the samplers are. Each of a detail's follows the whole scene's. */
enum {
    HEIGHTS,
    FINE_HEIGHTS,
    SURFACE,
    FINE_SURFACE,
    PAINT,
    FINE_PAINT,
    LIGHT,
    WATER,
    CURRENT,
    GRAIN,
    UNIT_COUNT
};
static const char *const sampler_names[] = {"heights", "fine_heights", "surface", "fine_surface",
                                            "paint",   "fine_paint",   "light",   "water",
                                            "current", "grain"};

enum { TERRAIN, FINE_TERRAIN, SKY, SLOPES, PROGRAM_COUNT };
enum { GRAIN_SIDE = 256 };

struct TarnRenderer {
    bool software;
    GLuint programs[PROGRAM_COUNT];
    GLuint textures[UNIT_COUNT];
    TarnKey held[UNIT_COUNT];
    GLuint slopes_framebuffer, empty_array;
    GlTarget drawn, resolved;
    TarnPatches patches;
};

double tarn_round_number_below(double number)
{
    double decade = pow(10, floor(log10(number)));
    double lead = number / decade;
    return decade * (lead >= 5 ? 5 : lead >= 2 ? 2 : 1);
}

double tarn_contour_interval_m(const TarnScene *scene)
{
    return tarn_round_number_below(MAX(scene->height->high - scene->height->low, 0.01) / 16);
}

static void make_grain(TarnRenderer *self)
{
    size_t count = (size_t)GRAIN_SIDE * GRAIN_SIDE;
    g_autofree uint32_t *texels = g_new(uint32_t, count);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < count; i++)
        texels[i] = g_rand_int(random);
    gl_texture_fill(&self->textures[GRAIN], TEXTURE_BYTES, GRAIN_SIDE, GRAIN_SIDE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
}

bool tarn_gl_is_software(void)
{
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

TarnRenderer *tarn_renderer_new(GError **error)
{
    static const char *const sources[][3] = {{"terrain.vert", "terrain.frag", ""},
                                             {"terrain.vert", "terrain.frag", "#define FINE\n"},
                                             {"screen.vert", "sky.frag", ""},
                                             {"screen.vert", "slopes.frag", ""}};
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 33 : 30)) {
        tarn_fail(error,
                  _("The 3D view needs OpenGL 3.3 or OpenGL ES 3.0. Update the graphics driver."));
        return NULL;
    }
    g_autoptr(TarnRenderer) self = g_new0(TarnRenderer, 1);
    self->software = tarn_gl_is_software();
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        if (!(self->programs[i] =
                  gl_program_new(sources[i][0], sources[i][1], sources[i][2], error)))
            return NULL;
        glUseProgram(self->programs[i]);
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            glUniform1i(glGetUniformLocation(self->programs[i], sampler_names[unit]), unit);
    }
    glGenFramebuffers(1, &self->slopes_framebuffer);
    glGenVertexArrays(1, &self->empty_array);
    tarn_patches_init(&self->patches);
    make_grain(self);
    return g_steal_pointer(&self);
}

void tarn_renderer_free(TarnRenderer *renderer)
{
    for (int i = 0; i < PROGRAM_COUNT; i++)
        glDeleteProgram(renderer->programs[i]);
    glDeleteTextures(UNIT_COUNT, renderer->textures);
    glDeleteFramebuffers(1, &renderer->slopes_framebuffer);
    glDeleteVertexArrays(1, &renderer->empty_array);
    gl_target_clear(&renderer->drawn);
    gl_target_clear(&renderer->resolved);
    tarn_patches_clear(&renderer->patches);
    g_free(renderer);
}

bool tarn_renderer_is_software(const TarnRenderer *renderer)
{
    return renderer->software;
}

static void keep_sharp_at_a_slant(const TarnRenderer *self)
{
    if (!self->software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    else /* one look-up a pixel, not two */
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
}

/* Returns whether the texture changed. */
static bool upload(TarnRenderer *self, int unit, const TarnPicture *picture, bool values)
{
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, self->textures[unit]);
    const void *data = !picture ? NULL : values ? (void *)picture->values : picture->rgba;
    if (!data || (self->textures[unit] && tarn_key_equal(&self->held[unit], &picture->key)))
        return false;
    self->held[unit] = picture->key;
    gl_texture_fill(&self->textures[unit], values ? TEXTURE_FLOATS : TEXTURE_BYTES,
                    picture->rect.width, picture->rect.height, data);
    if (!values)
        keep_sharp_at_a_slant(self);
    return true;
}

static void draw_over_screen(const TarnRenderer *self)
{
    glBindVertexArray(self->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void find_slopes(TarnRenderer *self, const TarnScene *scene, int fine)
{
    const TarnPicture *heights = scene->height;
    gl_texture_fill(&self->textures[SURFACE + fine], TEXTURE_HALVES, heights->rect.width,
                    heights->rect.height, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, self->slopes_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           self->textures[SURFACE + fine], 0);
    glViewport(0, 0, heights->rect.width, heights->rect.height);
    GLuint program = self->programs[SLOPES];
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "heights"), HEIGHTS + fine);
    glUniform2f(glGetUniformLocation(program, "step_m"),
                (float)tarn_world_step_m(&scene->world, heights->grid, 0),
                (float)tarn_world_step_m(&scene->world, heights->grid, 1));
    draw_over_screen(self);
    glGenerateMipmap(GL_TEXTURE_2D);
    keep_sharp_at_a_slant(self);
}

static void upload_frame(TarnRenderer *self, const TarnFrame *frame)
{
    for (int fine = 0; fine < (frame->detail ? 2 : 1); fine++) {
        const TarnScene *scene = fine ? frame->detail : frame->scene;
        bool changed = upload(self, HEIGHTS + fine, scene->height, true);
        upload(self, SURFACE + fine, NULL, false);
        if (changed)
            find_slopes(self, scene, fine);
        upload(self, PAINT + fine, scene->paint, false);
    }
    upload(self, LIGHT, frame->scene->light, false);
    upload(self, WATER, frame->scene->water, true);
    upload(self, CURRENT, frame->scene->water, false);
    upload(self, GRAIN, NULL, false);
}

static void set_floats(GLuint program, const char *name, int count, const float *values)
{
    GLint place = glGetUniformLocation(program, name);
    (count == 1   ? glUniform1fv
     : count == 2 ? glUniform2fv
     : count == 3 ? glUniform3fv
                  : glUniform4fv)(place, 1, values);
}

#define SET(name, ...)                                                                             \
    set_floats(program, name, sizeof((float[]){__VA_ARGS__}) / sizeof(float),                      \
               (float[]){__VA_ARGS__})

static void set_uniforms(GLuint program, const TarnFrame *frame, mat4 matrix, float reach)
{
    const TarnScene *scene = frame->scene;
    const TarnWorld *world = &scene->world;
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, (float *)matrix);
    mat3 lens;
    tarn_camera_axes(&frame->camera, lens[2], lens[0], lens[1]);
    glm_vec3_scale(lens[0], tarn_camera_spread() * (float)frame->width / (float)frame->height,
                   lens[0]);
    glm_vec3_scale(lens[1], tarn_camera_spread(), lens[1]);
    glUniformMatrix3fv(glGetUniformLocation(program, "lens"), 1, GL_FALSE, (float *)lens);
    set_floats(program, "eye", 3, frame->camera.eye);
    float azimuth = glm_rad((float)scene->view.sun_azimuth_deg);
    float elevation = glm_rad((float)scene->view.sun_elevation_deg);
    SET("sun", sinf(azimuth) * cosf(elevation), cosf(azimuth) * cosf(elevation), sinf(elevation));
    SET("world_m", (float)world->size_m[0], (float)world->size_m[1]);
    SET("range_m", scene->height->low, scene->height->high);
    SET("sea_level_m", (float)world->sea_level_m);
    SET("reach", reach);
    SET("contour_m", (float)tarn_contour_interval_m(scene));
    SET("time_s", (float)fmod(frame->time_s, 3600));
    SET("look", (float)frame->look);
    SET("has", scene->paint ? scene->paint->values ? 2 : 1 : 0, scene->light != NULL,
        scene->water != NULL, scene->water && scene->water->rgba);
    if (frame->detail) {
        const TarnPicture *fine = frame->detail->height;
        float east = (float)(fine->grid.width - 1);
        float south = (float)(fine->grid.height - 1);
        SET("fine_part", (float)fine->rect.x / east, (float)fine->rect.y / south,
            (float)(fine->rect.width - 1) / east, (float)(fine->rect.height - 1) / south);
    }
}

void tarn_renderer_draw(TarnRenderer *renderer, const TarnFrame *frame)
{
    GLint destination = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &destination);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    upload_frame(renderer, frame);

    bool thrifty = renderer->software && frame->hurried;
    int width = thrifty ? MAX(frame->width / 2, 1) : frame->width;
    int height = thrifty ? MAX(frame->height / 2, 1) : frame->height;
    gl_target_bind(&renderer->drawn, width, height, renderer->software ? 0 : 4);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    mat4 matrix;
    tarn_camera_matrix(&frame->camera, frame->scene, (float)frame->width / (float)frame->height,
                       matrix);
    float reach = tarn_patches_reach(height, renderer->software ? 3.5f : 1.5f);
    set_uniforms(renderer->programs[frame->detail ? FINE_TERRAIN : TERRAIN], frame, matrix, reach);
    tarn_patches_draw(&renderer->patches, frame, matrix, reach);
    set_uniforms(renderer->programs[SKY], frame, matrix, reach);
    draw_over_screen(renderer);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);

    const GlTarget *finished = &renderer->drawn;
    if (!renderer
             ->software) { /* samples resolve only into the same format, which GTK's may not be */
        gl_target_bind(&renderer->resolved, width, height, 0);
        gl_target_copy(finished, renderer->resolved.framebuffer, width, height);
        finished = &renderer->resolved;
    }
    gl_target_copy(finished, (GLuint)destination, frame->width, frame->height);
    glActiveTexture(GL_TEXTURE0);
}
