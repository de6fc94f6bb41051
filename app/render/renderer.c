#include "app/render/renderer.h"

#include "app/render/canopy.h"
#include "app/render/dressing.h"
#include "app/render/meadow.h"
#include "app/render/pace.h"
#include "app/render/patches.h"
#include "app/render/shadows.h"

enum { GRAIN_SIDE = 256 };

struct TarnRenderer {
    bool software;
    TarnPrograms programs;
    GLuint textures[UNIT_COUNT];
    TarnKey held[UNIT_COUNT];
    GLuint slopes_framebuffer, empty_array;
    GlTarget drawn, resolved;
    TarnPatches patches;
    TarnInstances instances;
    TarnShadows shadows;
    TarnCanopy canopy;
    TarnDressing dressing;
    TarnMeadow meadow;
    TarnPace pace;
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
    gl_texture_repeat();
}

/* The slopes are drawn as half floats, which OpenGL ES promises only from 3.2. */
static bool is_able(void)
{
    int version = epoxy_gl_version();
    if (epoxy_is_desktop_gl())
        return version >= 33;
    return version >= 32 ||
           (version >= 30 && (epoxy_has_gl_extension("GL_EXT_color_buffer_half_float") ||
                              epoxy_has_gl_extension("GL_EXT_color_buffer_float")));
}

TarnRenderer *tarn_renderer_new(GError **error)
{
    if (!is_able()) {
        tarn_fail(error,
                  _("The 3D view needs OpenGL 3.3 or OpenGL ES 3.0 with half floats. Update the "
                    "graphics driver."));
        return NULL;
    }
    g_autoptr(TarnRenderer) self = g_new0(TarnRenderer, 1);
    self->software = tarn_gl_is_software();
    if (!tarn_programs_init(&self->programs, error))
        return NULL;
    glGenFramebuffers(1, &self->slopes_framebuffer);
    glGenVertexArrays(1, &self->empty_array);
    tarn_pace_init(&self->pace);
    tarn_patches_init(&self->patches);
    tarn_instances_init(&self->instances);
    tarn_instances_init(&self->meadow.tufts);
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &self->shadows.side);
    self->shadows.side = MIN(self->shadows.side, self->software ? 2048 : 4096);
    make_grain(self);
    return g_steal_pointer(&self);
}

void tarn_renderer_free(TarnRenderer *renderer)
{
    tarn_programs_clear(&renderer->programs);
    tarn_dressing_clear(&renderer->dressing);
    tarn_instances_clear(&renderer->meadow.tufts);
    glDeleteTextures(1, &renderer->canopy.texture);
    glDeleteTextures(UNIT_COUNT, renderer->textures);
    glDeleteFramebuffers(1, &renderer->slopes_framebuffer);
    glDeleteVertexArrays(1, &renderer->empty_array);
    gl_target_clear(&renderer->drawn);
    gl_target_clear(&renderer->resolved);
    tarn_pace_clear(&renderer->pace);
    tarn_patches_clear(&renderer->patches);
    tarn_instances_clear(&renderer->instances);
    tarn_shadows_clear(&renderer->shadows);
    g_free(renderer);
}

bool tarn_renderer_is_software(const TarnRenderer *renderer)
{
    return renderer->software;
}

/* Returns the part of the texture that changed. */
static TarnRect upload(TarnRenderer *self, int unit, const TarnPicture *picture, bool values)
{
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, self->textures[unit]);
    const void *data = !picture ? NULL : values ? (void *)picture->values : picture->rgba;
    if (!data || (self->textures[unit] && tarn_key_equal(&self->held[unit], &picture->key)))
        return (TarnRect){0};
    TextureKind kind = values ? TEXTURE_FLOATS : TEXTURE_BYTES;
    bool revised = self->textures[unit] && tarn_key_equal(&self->held[unit], &picture->before);
    self->held[unit] = picture->key;
    if (revised) {
        gl_texture_revise(kind, picture->changed, picture->rect.width, data);
        return picture->changed;
    }
    gl_texture_fill(&self->textures[unit], kind, picture->rect.width, picture->rect.height, data);
    if (!values)
        gl_texture_keep_sharp();
    return (TarnRect){0, 0, picture->rect.width, picture->rect.height};
}

static void draw_over_screen(const TarnRenderer *self)
{
    glBindVertexArray(self->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void find_slopes(TarnRenderer *self, const TarnScene *scene, int fine, TarnRect changed)
{
    const TarnPicture *heights = scene->height;
    if (tarn_rect_count(changed) == tarn_rect_count(heights->rect))
        gl_texture_fill(&self->textures[SURFACE + fine], TEXTURE_HALVES, heights->rect.width,
                        heights->rect.height, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, self->slopes_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           self->textures[SURFACE + fine], 0);
    glViewport(0, 0, heights->rect.width, heights->rect.height);
    GLuint program = tarn_programs_get(&self->programs, SLOPES, 0);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "heights"), HEIGHTS + fine);
    glUniform2f(glGetUniformLocation(program, "step_m"),
                (float)tarn_world_step_m(&scene->world, heights->grid, 0),
                (float)tarn_world_step_m(&scene->world, heights->grid, 1));
    glScissor(changed.x - 1, changed.y - 1, changed.width + 2, changed.height + 2);
    glEnable(GL_SCISSOR_TEST);
    draw_over_screen(self);
    glDisable(GL_SCISSOR_TEST);
    glGenerateMipmap(GL_TEXTURE_2D);
    gl_texture_keep_sharp();
}

static void upload_frame(TarnRenderer *self, const TarnFrame *frame)
{
    for (int fine = 0; fine < (frame->detail ? 2 : 1); fine++) {
        const TarnScene *scene = fine ? frame->detail : frame->scene;
        TarnRect changed = upload(self, HEIGHTS + fine, scene->height, true);
        upload(self, SURFACE + fine, NULL, false);
        if (!tarn_rect_is_empty(changed))
            find_slopes(self, scene, fine, changed);
        upload(self, PAINT + fine, scene->paint, false);
    }
    upload(self, LIGHT, frame->scene->light, false);
    upload(self, WATER, frame->scene->water, true);
    upload(self, CURRENT, frame->scene->water, false);
    upload(self, GRAIN, NULL, false);
}

static void find_sun(const TarnScene *scene, vec3 sun)
{
    float azimuth = glm_rad((float)scene->view.sun_azimuth_deg);
    float elevation = glm_rad((float)scene->view.sun_elevation_deg);
    glm_vec3_copy(
        (vec3){sinf(azimuth) * cosf(elevation), cosf(azimuth) * cosf(elevation), sinf(elevation)},
        sun);
}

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
    gl_set_floats(program, "eye", 3, frame->camera.eye);
    vec3 sun;
    find_sun(scene, sun);
    gl_set_floats(program, "sun", 3, sun);
    SET("world_m", (float)world->size_m[0], (float)world->size_m[1]);
    SET("range_m", scene->height->low, scene->height->high);
    SET("sea_level_m", (float)world->sea_level_m);
    SET("reach", reach);
    SET("contour_m", (float)tarn_contour_interval_m(scene));
    SET("time_s", (float)fmod(frame->time_s, 3600));
    SET("look", (float)frame->look);
    SET("has", scene->paint ? scene->paint->values ? 2 : 1 : 0, scene->light != NULL,
        scene->water != NULL, scene->water && scene->water->rgba);
    SET("fine_part", 9, 9, 1, 1); /* nowhere */
    if (frame->detail) {
        const TarnPicture *fine = frame->detail->height;
        float east = (float)(fine->grid.width - 1);
        float south = (float)(fine->grid.height - 1);
        SET("fine_part", (float)fine->rect.x / east, (float)fine->rect.y / south,
            (float)(fine->rect.width - 1) / east, (float)(fine->rect.height - 1) / south);
    }
}

/* What the passes of one picture share. */
typedef struct {
    const TarnFrame *frame;
    mat4 matrix;
    float pixels_per_m;       /* at a metre from the eye */
    double most_triangles[2]; /* see TarnSight */
    int fine;                 /* FINE or 0 */
} Pass;

static void draw_shadows(TarnRenderer *self, const Pass *pass)
{
    const TarnFrame *frame = pass->frame;
    TarnShadows *shadows = &self->shadows;
    TarnSight sight = {.pixels_per_m = 0.5f / shadows->texel_m,
                       .parallel = true,
                       .most_triangles = {pass->most_triangles[0] / 2, pass->most_triangles[1]}};
    glm_mat4_copy(shadows->matrix, sight.matrix);
    for (int textured = 0; textured < 2; textured++) {
        GLuint program = tarn_programs_get(&self->programs, INSTANCE, textured * TEXTURED);
        sight.programs[0][textured] = sight.programs[1][textured] = program;
        set_uniforms(program, frame, sight.matrix, 0);
    }
    shadows->hasty = frame->hurried;
    tarn_shadows_bind(shadows);
    tarn_instances_draw(&self->instances, &sight);
}

/* Returns whether there are instances to draw. A heat map is to be read, so none hide it. */
static bool prepare_instances(TarnRenderer *self, Pass *pass)
{
    const TarnFrame *frame = pass->frame;
    TarnShadows *shadows = &self->shadows;
    glActiveTexture(GL_TEXTURE0 + CANOPY);
    if (tarn_instances_update(&self->instances, frame->scene)) {
        shadows->valid = false;
        tarn_canopy_paint(&self->canopy, &self->instances.clusters, &frame->scene->world);
    }
    glBindTexture(GL_TEXTURE_2D, self->canopy.texture);
    if (!self->instances.clusters.count || (frame->scene->paint && frame->scene->paint->values))
        return false;
    vec3 sun;
    find_sun(frame->scene, sun);
    glActiveTexture(GL_TEXTURE0 + SKIN);
    bool waits = self->software && frame->hurried && self->instances.clusters.count > 1000;
    shadows->valid &= frame->hurried || !shadows->hasty;
    if (!waits && tarn_shadows_fit(shadows, &self->instances, frame, pass->matrix, sun))
        draw_shadows(self, pass);
    glActiveTexture(GL_TEXTURE0 + SHADOWS);
    glBindTexture(GL_TEXTURE_2D, shadows->texture);
    return true;
}

static void set_shadows(GLuint program, const TarnShadows *shadows)
{
    glUniformMatrix4fv(glGetUniformLocation(program, "to_shadows"), 1, GL_FALSE,
                       (const float *)shadows->matrix);
    SET("shadow_texel", shadows->texel_m, shadows->valid ? 1 / (float)shadows->side : 0);
}

/* As tarn_instances_draw. */
static float draw_instances(TarnRenderer *self, Pass *pass, TarnInstances *instances,
                            float farthest_m)
{
    const TarnFrame *frame = pass->frame;
    const TarnScene *finest = frame->detail ? frame->detail : frame->scene;
    TarnSight sight = {.pixels_per_m = pass->pixels_per_m,
                       .most_triangles = {pass->most_triangles[0], pass->most_triangles[1]},
                       .farthest_m = farthest_m,
                       .world_m = {(float)finest->world.size_m[0], (float)finest->world.size_m[1]}};
    glm_mat4_copy(pass->matrix, sight.matrix);
    glm_vec3_copy((float *)frame->camera.eye, sight.origin);
    const GPtrArray *models = tarn_models_list(instances->models);
    for (guint i = 0; i < models->len; i++) {
        bool plant = ((TarnModel *)models->pdata[i])->plant >= 0;
        for (int textured = 0; textured < 2 && !sight.programs[plant][1]; textured++) {
            GLuint program = sight.programs[plant][textured] =
                tarn_programs_get(&self->programs, plant ? PLANT : INSTANCE,
                                  SHADOWED | pass->fine | textured * TEXTURED);
            set_uniforms(program, frame, pass->matrix, 0);
            set_shadows(program, &self->shadows);
            SET("cell_m", (float)tarn_world_step_m(&finest->world, finest->height->grid, 0));
            SET("canopy_m", self->canopy.radius_m, 0);
        }
    }
    glActiveTexture(GL_TEXTURE0 + SKIN);
    return tarn_instances_draw(instances, &sight);
}

static void draw_scene(TarnRenderer *self, const TarnFrame *frame, int width, int height)
{
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDepthFunc(GL_LEQUAL);
    const TarnEffort *effort = tarn_pace_choose(&self->pace, frame->hurried);
    Pass pass = {
        frame, .pixels_per_m = (float)height / (2 * tarn_camera_spread()),
        .most_triangles = {effort->most_singles, (double)effort->crowd_share * width * height},
        .fine = frame->detail ? FINE : 0};
    tarn_camera_matrix(&frame->camera, frame->scene, (float)frame->width / (float)frame->height,
                       pass.matrix);
    bool furnished = prepare_instances(self, &pass);
    bool dressed = tarn_dressing_shows(frame, effort->detail_m * pass.pixels_per_m);
    self->shadows.valid &= furnished;
    gl_target_bind(&self->drawn, width, height, effort->samples);
    tarn_pace_begin(&self->pace, frame->hurried);
    glClear(GL_DEPTH_BUFFER_BIT);
    if (dressed && tarn_meadow_update(&self->meadow, frame, &self->instances)) {
        Pass blades = pass;
        blades.most_triangles[1] *= furnished ? 0.4 : 1;
        draw_instances(self, &blades, &self->meadow.tufts, self->meadow.reach_m);
    }
    float least_pixels = furnished ? draw_instances(self, &pass, &self->instances, 0) : 1;

    float reach = tarn_patches_reach(height, effort->cell_pixels);
    GLuint program = tarn_programs_get(&self->programs, TERRAIN,
                                       pass.fine | furnished * SHADOWED | dressed * TEXTURED);
    set_uniforms(program, frame, pass.matrix, reach);
    set_shadows(program, &self->shadows);
    SET("canopy_m", self->canopy.radius_m,
        self->canopy.radius_m * pass.pixels_per_m / least_pixels);
    SET("detail_m", effort->detail_m);
    if (dressed)
        tarn_dressing_use(&self->dressing, frame->scene, program);
    tarn_patches_draw(&self->patches, frame, pass.matrix, reach);
    set_uniforms(tarn_programs_get(&self->programs, SKY, 0), frame, pass.matrix, reach);
    draw_over_screen(self);
    tarn_pace_end(&self->pace);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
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
    draw_scene(renderer, frame, width, height);

    const GlTarget *finished = &renderer->drawn;
    /* Samples resolve only into the same format, which GTK's may not be. */
    if (finished->samples) {
        gl_target_bind(&renderer->resolved, width, height, 0);
        gl_target_copy(finished, renderer->resolved.framebuffer, width, height);
        finished = &renderer->resolved;
    }
    gl_target_copy(finished, (GLuint)destination, frame->width, frame->height);
    glActiveTexture(GL_TEXTURE0);
}
