#include "app/render/models.h"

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

TarnModel *tarn_models_use(TarnModels *models, TarnResource *mesh)
{
    TarnModel *model = g_hash_table_lookup(models->models, &mesh->digest);
    if (!model) {
        model = g_new0(TarnModel, 1);
        model->mesh = tarn_resource_ref(mesh);
        g_hash_table_insert(models->models, &mesh->digest, model);
    }
    if (!is_used(models, model)) {
        model->index = models->used->len;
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

void tarn_models_upload(TarnModels *models, TarnModel *model)
{
    if (model->parts)
        return;
    const TarnMesh *mesh = model->mesh->data;
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    model->parts = g_array_new(FALSE, FALSE, sizeof(TarnModelPart));
    for (guint i = 0; i < mesh->parts->len; i++) {
        const TarnMeshPart *own = tarn_mesh_part(mesh, i);
        TarnModelPart part = {
            .texture = upload_texture(models, &own->texture), own->two_sided, own->texture.cut_out};
        tarn_levels_make(mesh, own, indices, part.runs);
        for (int level = 0; level < TARN_LEVELS; level++)
            model->triangles[level] += part.runs[level].count / 3;
        g_array_append_val(model->parts, part);
    }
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
