#include "app/render/models.h"

#include "core/mesh/plants.h"
#include "core/mesh/vector.h"

struct TarnModels {
    GHashTable *models, *textures; /* by digest */
    GPtrArray *used;
};

static void free_model(void *data)
{
    TarnModel *model = data;
    glDeleteVertexArrays(1, &model->vertex_array);
    glDeleteBuffers(2, model->buffers);
    g_clear_pointer(&model->parts, g_array_unref);
    tarn_resource_unref(model->mesh);
    g_free(model);
}

static void free_texture(void *name)
{
    glDeleteTextures(1, &(GLuint){GPOINTER_TO_UINT(name)});
}

TarnModels *tarn_models_new(void)
{
    TarnModels *self = g_new(TarnModels, 1);
    *self = (TarnModels){g_hash_table_new_full(tarn_key_hash, tarn_key_equal, NULL, free_model),
                         g_hash_table_new_full(tarn_key_hash, tarn_key_equal, g_free, free_texture),
                         g_ptr_array_new()};
    return self;
}

void tarn_models_free(TarnModels *models)
{
    g_hash_table_unref(models->models);
    g_hash_table_unref(models->textures);
    g_ptr_array_unref(models->used);
    g_free(models);
}

void tarn_models_begin(TarnModels *models)
{
    g_ptr_array_set_size(models->used, 0);
}

static bool is_used(const TarnModels *self, const TarnModel *model)
{
    return model->index < self->used->len && self->used->pdata[model->index] == model;
}

bool tarn_model_is_herb(const TarnModel *model)
{
    return model->plant >= TARN_PLANT_GRASS && model->plant <= TARN_PLANT_FERN;
}

/* At a triangle's middle. NULL if there is a hole there. */
static const uint8_t *texel_of(const TarnTexture *texture, const TarnVertex *corners[3])
{
    static const uint8_t white[] = {255, 255, 255, 255};
    if (!texture->rgba)
        return white;
    size_t at[2];
    for (int axis = 0; axis < 2; axis++) {
        double place =
            ((double)corners[0]->uv[axis] + corners[1]->uv[axis] + corners[2]->uv[axis]) / 3;
        at[axis] =
            (size_t)((place - floor(place)) * ((axis ? texture->height : texture->width) - 1));
    }
    const uint8_t *texel = (const uint8_t *)g_bytes_get_data(texture->rgba, NULL) +
                           4 * (at[1] * (size_t)texture->width + at[0]);
    return texture->cut_out && texel[3] < 128 ? NULL : texel;
}

/* The mean of its triangles' colours, by their areas. */
static void find_canopy(TarnModel *model)
{
    const TarnMesh *mesh = model->mesh->data;
    double sums[4] = {0, 0, 0, 1e-12};
    for (guint i = 0; model->plant < 0 && i < mesh->parts->len; i++) {
        const TarnMeshPart *part = tarn_mesh_part(mesh, i);
        for (guint k = part->first; k < part->first + part->count; k += 3) {
            const TarnVertex *corners[] = {tarn_mesh_corner(mesh, k), tarn_mesh_corner(mesh, k + 1),
                                           tarn_mesh_corner(mesh, k + 2)};
            const uint8_t *texel = texel_of(&part->texture, corners);
            double area = vector_length(
                vector_cross(vector_minus(VECTOR(corners[1]->at), VECTOR(corners[0]->at)),
                             vector_minus(VECTOR(corners[2]->at), VECTOR(corners[0]->at))));
            for (int c = 0; texel && c < 4; c++)
                sums[c] += area * (c < 3 ? corners[0]->colour[c] * texel[c] / 65025.0 : 1);
        }
    }
    for (int c = 0; c < 3; c++)
        model->canopy[c] =
            model->plant < 0
                ? (float)(sums[c] / sums[3])
                : (float)(tarn_plants[model->plant].canopy >> (16 - 8 * c) & 255) / 255;
}

static void judge_crowd(TarnModel *model)
{
    enum { LEAST_CROWD = 4000 };
    bool crowd = model->plant >= 0 || model->copies >= LEAST_CROWD;
    if (crowd && !model->crowd)
        find_canopy(model);
    model->crowd = crowd;
}

TarnModel *tarn_models_use(TarnModels *models, TarnResource *mesh)
{
    TarnModel *model = g_hash_table_lookup(models->models, &mesh->digest);
    if (!model) {
        model = g_new0(TarnModel, 1);
        model->mesh = tarn_resource_ref(mesh);
        model->plant = tarn_plant_of_mesh(mesh);
        g_hash_table_insert(models->models, &mesh->digest, model);
    }
    if (!is_used(models, model)) {
        model->index = models->used->len;
        model->copies = 0;
        g_ptr_array_add(models->used, model);
    }
    return model;
}

static gboolean is_idle_model(void *digest, void *model, void *self)
{
    return !is_used(self, model);
}

static gboolean is_idle_texture(void *digest, void *name, void *wanted)
{
    return !g_hash_table_contains(wanted, digest);
}

void tarn_models_end(TarnModels *models)
{
    g_hash_table_foreach_remove(models->models, is_idle_model, models);
    g_autoptr(GHashTable) wanted = g_hash_table_new(tarn_key_hash, tarn_key_equal);
    for (guint i = 0; i < models->used->len; i++) {
        judge_crowd(models->used->pdata[i]);
        const TarnMesh *mesh = ((TarnModel *)models->used->pdata[i])->mesh->data;
        for (guint k = 0; k < mesh->parts->len; k++)
            g_hash_table_add(wanted, (void *)&tarn_mesh_part(mesh, k)->texture.digest);
    }
    g_hash_table_foreach_remove(models->textures, is_idle_texture, wanted);
}

GPtrArray *tarn_models_list(const TarnModels *models)
{
    return models->used;
}

static GLuint upload_texture(TarnModels *self, const TarnTexture *texture)
{
    GLuint name = GPOINTER_TO_UINT(g_hash_table_lookup(self->textures, &texture->digest));
    if (name || !texture->rgba)
        return name;
    gl_texture_fill(&name, TEXTURE_BYTES, texture->width, texture->height,
                    g_bytes_get_data(texture->rgba, NULL));
    gl_texture_repeat();
    gl_texture_keep_sharp();
    g_hash_table_insert(self->textures, g_memdup2(&texture->digest, sizeof(TarnKey)),
                        GUINT_TO_POINTER(name));
    return name;
}

static TarnModelPart *add_part(TarnModels *self, TarnModel *model, const TarnMeshPart *own)
{
    TarnModelPart part = {
        .texture = upload_texture(self, &own->texture), own->two_sided, own->texture.cut_out};
    g_array_append_val(model->parts, part);
    return &g_array_index(model->parts, TarnModelPart, model->parts->len - 1);
}

/* A plant's levels are meshes of their own, one after another. */
static TarnMesh *add_plant(TarnModels *self, TarnModel *model)
{
    static const int details[TARN_LEVELS] = {0, 1, 2, 2, 3, 4, 4};
    TarnMesh *all = tarn_mesh_new();
    TarnModelPart *part = NULL;
    for (int detail = 0; detail < TARN_PLANT_DETAILS; detail++) {
        g_autoptr(TarnMesh) mesh = tarn_plant_build((TarnPlant)model->plant, detail);
        const TarnMeshPart *own = tarn_mesh_part(mesh, 0);
        if (!part || (part->texture != 0) != (own->texture.rgba != NULL))
            part = add_part(self, model, own);
        for (int level = 0; level < TARN_LEVELS; level++)
            if (details[level] == detail)
                part->runs[level] = (TarnIndexRun){all->indices->len, mesh->indices->len};
        tarn_mesh_append(all, mesh, NULL);
    }
    return all;
}

void tarn_models_upload(TarnModels *models, TarnModel *model)
{
    if (model->parts)
        return;
    model->parts = g_array_new(FALSE, FALSE, sizeof(TarnModelPart));
    g_autoptr(TarnMesh) plant = model->plant >= 0 ? add_plant(models, model) : NULL;
    const TarnMesh *mesh = plant ? plant : model->mesh->data;
    g_autoptr(GArray) indices =
        plant ? g_array_ref(plant->indices) : g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; !plant && i < mesh->parts->len; i++)
        tarn_levels_make(mesh, tarn_mesh_part(mesh, i), indices,
                         add_part(models, model, tarn_mesh_part(mesh, i))->runs);
    for (guint i = 0; i < model->parts->len; i++)
        for (int level = 0; level < TARN_LEVELS; level++)
            model->triangles[level] +=
                g_array_index(model->parts, TarnModelPart, i).runs[level].count / 3;
    glGenVertexArrays(1, &model->vertex_array);
    glBindVertexArray(model->vertex_array);
    glGenBuffers(2, model->buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, model->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices->len * sizeof(uint32_t)),
                 indices->data, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertices->len * sizeof(TarnVertex)),
                 mesh->vertices->data, GL_STATIC_DRAW);
    gl_attribute(0, 3, GL_FLOAT, sizeof(TarnVertex), offsetof(TarnVertex, at));
    gl_attribute(1, 3, GL_FLOAT, sizeof(TarnVertex), offsetof(TarnVertex, normal));
    gl_attribute(2, 2, GL_FLOAT, sizeof(TarnVertex), offsetof(TarnVertex, uv));
    gl_attribute(3, 4, GL_UNSIGNED_BYTE, sizeof(TarnVertex), offsetof(TarnVertex, colour));
    for (GLuint i = 0; i < TARN_INSTANCE_ATTRIBUTES; i++)
        glVertexAttribDivisor(TARN_INSTANCE_ATTRIBUTE + i, 1);
}
