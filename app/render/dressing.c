#include "app/render/dressing.h"

#include "core/mesh/colour.h"

void tarn_dressing_clear(TarnDressing *dressing)
{
    glDeleteTextures(G_N_ELEMENTS(dressing->textures), dressing->textures);
}

/* A scene with no materials has the built-in details, which the shader lays by slope and colour. */
static int list_finishes(const TarnScene *scene, TarnFinish finishes[TARN_MOST_FINISHES])
{
    int count = scene->blend ? (int)scene->finishes->len : TARN_BUILT_IN_DETAILS;
    for (int i = 0; i < count; i++)
        finishes[i] = scene->blend ? g_array_index(scene->finishes, TarnFinish, i)
                                   : tarn_finish_usual((TarnDetailKind)i);
    return count;
}

bool tarn_dressing_shows(const TarnFrame *frame, float reach_m)
{
    const TarnScene *scene = frame->scene;
    const float *eye = frame->camera.eye;
    float above_m = eye[2] - tarn_scene_surface_m(scene, eye[0], eye[1]);
    if (frame->look != TARN_LOOK_NATURAL || (scene->paint && scene->paint->values))
        return false;
    return above_m < MIN(reach_m / 2, scene->blend ? INFINITY : 400);
}

static void begin_array(GLuint *texture, int width, int height, int layers, const void *data)
{
    if (!*texture)
        glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, *texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, width, height, layers, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, data);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void upload_details(TarnDressing *self, const GPtrArray *details)
{
    enum { SIDE = TARN_DETAIL_SIDE };
    for (int relief = 0; relief < 2; relief++) {
        glActiveTexture(GL_TEXTURE0 + TONES + (GLenum)relief);
        begin_array(&self->textures[1 + relief], SIDE, SIDE, (int)MAX(details->len, 1), NULL);
        for (guint i = 0; i < details->len; i++) {
            const TarnDetail *detail = ((TarnResource *)details->pdata[i])->data;
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, (GLint)i, SIDE, SIDE, 1, GL_RGBA,
                            GL_UNSIGNED_BYTE, relief ? detail->relief : detail->tone);
        }
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                        tarn_gl_is_software() ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
        if (gl_can_keep_sharp())
            glTexParameterf(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, 4);
    }
}

/* Returns whether it held that already. */
static bool holds(TarnKey *held, TarnKey key)
{
    bool same = tarn_key_equal(held, &key);
    *held = key;
    return same;
}

/* Each has one layer, however many materials share it. */
static float layer_of(GPtrArray *details, const TarnFinish *finish, TarnKey *key)
{
    TarnResource *detail = tarn_finish_detail(finish);
    guint layer = details->len;
    if (detail && !g_ptr_array_find(details, detail, &layer)) {
        g_ptr_array_add(details, detail);
        *key = tarn_key_add(*key, &detail->digest, sizeof *key);
    }
    return detail ? (float)layer : -1;
}

void tarn_dressing_use(TarnDressing *dressing, const TarnScene *scene, GLuint program)
{
    TarnFinish finishes[TARN_MOST_FINISHES];
    vec4 looks[TARN_MOST_FINISHES];
    vec4 tiles[TARN_MOST_FINISHES];
    int count = list_finishes(scene, finishes);
    g_autoptr(GPtrArray) details = g_ptr_array_new();
    TarnKey key = {1};
    for (int i = 0; i < count; i++) {
        const TarnFinish *finish = &finishes[i];
        for (int c = 0; c < 3; c++) /* no material may outshine its neighbours without bound */
            looks[i][c] = (float)tarn_srgb_to_linear(finish->colour[c]) + 0.02f;
        looks[i][3] = finish->roughness;
        glm_vec4_copy((vec4){layer_of(details, finish, &key), finish->tile_m, finish->relief_m,
                             finish->kind == TARN_DETAIL_ROCK},
                      tiles[i]);
    }
    if (!holds(&dressing->held_details, key))
        upload_details(dressing, details);
    int layers = scene->blend ? (count + 3) / 4 : 0;
    glActiveTexture(GL_TEXTURE0 + WEIGHTS);
    if (scene->blend && !holds(&dressing->held_weights, scene->blend->key))
        begin_array(&dressing->textures[0], scene->blend->rect.width, scene->blend->rect.height,
                    layers, scene->blend->rgba);
    for (GLenum i = 0; i < G_N_ELEMENTS(dressing->textures); i++) {
        glActiveTexture(GL_TEXTURE0 + WEIGHTS + i);
        glBindTexture(GL_TEXTURE_2D_ARRAY, dressing->textures[i]);
    }
    glUniform1i(glGetUniformLocation(program, "weight_layers"), layers);
    glUniform4fv(glGetUniformLocation(program, "material_looks"), count, looks[0]);
    glUniform4fv(glGetUniformLocation(program, "material_tiles"), count, tiles[0]);
}
