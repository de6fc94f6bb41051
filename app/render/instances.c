#include "app/render/instances.h"

#include <string.h>

static const float least_radius_pixels = 0.2f;

/* As instance.vert reads it. */
typedef struct {
    float offset[4]; /* from the sight's origin; then 1 if it stands on its own origin */
    float rotation[4], scale[4], tint[4];
} Row;

typedef struct {
    const TarnPlaced *placed;
    float pixels;
    guint batch; /* its model's index and its level; or SKIPPED */
} Seen;

#define SKIPPED G_MAXUINT

void tarn_instances_init(TarnInstances *instances)
{
    *instances =
        (TarnInstances){tarn_models_new(), NULL, g_array_new(FALSE, FALSE, sizeof(TarnPlaced))};
    glGenBuffers(1, &instances->buffer);
}

void tarn_instances_clear(TarnInstances *instances)
{
    g_clear_pointer(&instances->models, tarn_models_free);
    g_clear_pointer(&instances->shapes, g_array_unref);
    g_clear_pointer(&instances->placed, g_array_unref);
    glDeleteBuffers(1, &instances->buffer);
}

static void add_points(TarnInstances *self, const TarnShapes *points)
{
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnInstance *instance = tarn_shapes_instance(points, i);
        TarnResource *resource = tarn_shapes_kind(points, instance->kind)->mesh;
        if (!resource || !tarn_mesh_triangles(resource->data))
            continue;
        TarnMesh *mesh = resource->data;
        vec3 middle;
        vec3 size;
        double centre[3];
        glm_vec3_center(mesh->low, mesh->high, middle);
        glm_vec3_sub(mesh->high, mesh->low, size);
        glm_vec3_mul(size, (float *)instance->scale, size);
        tarn_instance_apply(instance, middle, centre);
        TarnPlaced placed = {
            {(float)centre[0], (float)centre[1], (float)centre[2], glm_vec3_norm(size) / 2},
            instance,
            tarn_models_use(self->models, resource)};
        g_array_append_val(self->placed, placed);
    }
}

bool tarn_instances_update(TarnInstances *instances, const TarnScene *scene)
{
    if (instances->shapes && tarn_scene_shapes_equal(instances->shapes, scene->shapes))
        return false;
    g_clear_pointer(&instances->shapes, g_array_unref);
    instances->shapes = g_array_ref(scene->shapes);
    g_array_set_size(instances->placed, 0);
    tarn_models_begin(instances->models);
    for (guint i = 0; i < scene->shapes->len; i++) {
        const TarnSceneShapes *shapes = &g_array_index(scene->shapes, TarnSceneShapes, i);
        if (shapes->drawn)
            add_points(instances, shapes->product->data);
    }
    tarn_models_end(instances->models);
    return true;
}

bool tarn_frustum_meets(vec4 planes[6], vec3 centre, float radius)
{
    for (int i = 0; i < 6; i++)
        if (glm_vec3_dot(planes[i], centre) + planes[i][3] < -radius)
            return false;
    return true;
}

static GArray *find_seen(TarnInstances *self, TarnSight *sight)
{
    vec4 planes[6];
    glm_frustum_planes(sight->matrix, planes);
    GArray *seen = g_array_new(FALSE, FALSE, sizeof(Seen));
    for (guint i = 0; i < self->placed->len; i++) {
        TarnPlaced *placed = &g_array_index(self->placed, TarnPlaced, i);
        vec3 centre;
        glm_vec3_sub(placed->sphere, sight->origin, centre);
        float radius = placed->sphere[3];
        float away = sight->parallel ? 1 : MAX(glm_vec3_norm(centre) - radius, 0.01f);
        Seen one = {placed, radius * sight->pixels_per_m / away};
        if (one.pixels < least_radius_pixels || !tarn_frustum_meets(planes, centre, radius))
            continue;
        tarn_models_upload(self->models, placed->model);
        g_array_append_val(seen, one);
    }
    return seen;
}

/* Returns the triangles that it would take, as if the picture were this much smaller. */
static double choose_levels(GArray *seen, float shrink)
{
    double triangles = 0;
    for (guint i = 0; i < seen->len; i++) {
        Seen *one = &g_array_index(seen, Seen, i);
        int level = tarn_level_for(one->pixels / shrink);
        /* A lighter mesh shows less than a missing one, so levels give way first. */
        bool skipped = one->pixels / MAX(shrink / 8, 1) < least_radius_pixels;
        one->batch = skipped ? SKIPPED : one->placed->model->index * TARN_LEVELS + (guint)level;
        triangles += skipped ? 0 : one->placed->model->triangles[level];
    }
    return triangles;
}

/* Sorts them into the buffer. Returns where each batch's rows start, and where the last ends. */
static guint *upload_rows(TarnInstances *self, const GArray *seen, const TarnSight *sight)
{
    guint batches = tarn_models_list(self->models)->len * TARN_LEVELS;
    guint *starts = g_new0(guint, batches + 2);
    for (guint i = 0; i < seen->len; i++)
        if (g_array_index(seen, Seen, i).batch != SKIPPED)
            starts[g_array_index(seen, Seen, i).batch + 2]++;
    for (guint i = 0; i < batches; i++)
        starts[i + 2] += starts[i + 1];
    g_autofree Row *rows = g_new0(Row, seen->len);
    for (guint i = 0; i < seen->len; i++) {
        const Seen *one = &g_array_index(seen, Seen, i);
        if (one->batch == SKIPPED)
            continue;
        const TarnInstance *instance = one->placed->instance;
        Row *row = &rows[starts[one->batch + 1]++];
        for (int axis = 0; axis < 3; axis++)
            row->offset[axis] = (float)(instance->at[axis] - sight->origin[axis]);
        const TarnMesh *mesh = one->placed->model->mesh->data;
        row->offset[3] = !mesh->bending.source && mesh->high[2] * instance->scale[2] > 0.5f;
        memcpy(row->rotation, instance->rotation, sizeof instance->rotation);
        memcpy(row->scale, instance->scale, sizeof instance->scale);
        memcpy(row->tint, instance->tint, sizeof instance->tint);
    }
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(starts[batches] * sizeof(Row)), rows,
                 GL_STREAM_DRAW);
    return starts;
}

static void draw_part(const TarnModel *model, const TarnModelPart *part, const guint *starts)
{
    for (int level = 0; level < TARN_LEVELS; level++) {
        TarnIndexRun run = part->runs[level];
        if (starts[level] == starts[level + 1] || !run.count)
            continue;
        glBindVertexArray(model->vertex_array);
        for (GLuint i = 0; i < TARN_INSTANCE_ATTRIBUTES; i++)
            gl_attribute(TARN_INSTANCE_ATTRIBUTE + i, 4, GL_FLOAT, sizeof(Row),
                         starts[level] * sizeof(Row) + i * sizeof(vec4));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)run.count, GL_UNSIGNED_INT,
                                GSIZE_TO_POINTER(run.first * sizeof(uint32_t)),
                                (GLsizei)(starts[level + 1] - starts[level]));
    }
}

static void draw_parts(TarnInstances *self, const TarnSight *sight, const guint *starts,
                       bool textured)
{
    GPtrArray *models = tarn_models_list(self->models);
    glUseProgram(sight->programs[textured]);
    GLint cut_out = glGetUniformLocation(sight->programs[textured], "cut_out");
    for (guint i = 0; i < models->len; i++, starts += TARN_LEVELS) {
        const TarnModel *model = models->pdata[i];
        for (guint k = 0; starts[0] != starts[TARN_LEVELS] && k < model->parts->len; k++) {
            const TarnModelPart *part = &g_array_index(model->parts, TarnModelPart, k);
            if ((part->texture != 0) != textured)
                continue;
            /* From the sun, an open mesh casts a shadow with either side. */
            (part->two_sided || sight->parallel ? glDisable : glEnable)(GL_CULL_FACE);
            if (textured) {
                glBindTexture(GL_TEXTURE_2D, part->texture);
                glUniform1f(cut_out, part->cut_out);
            }
            draw_part(model, part, starts);
        }
    }
}

void tarn_instances_draw(TarnInstances *instances, TarnSight *sight)
{
    g_autoptr(GArray) seen = find_seen(instances, sight);
    for (int step = 0; step < 12; step++)
        if (choose_levels(seen, ldexpf(1, step)) <= sight->most_triangles)
            break;
    g_autofree guint *starts = upload_rows(instances, seen, sight);
    draw_parts(instances, sight, starts, false);
    draw_parts(instances, sight, starts, true);
    glEnable(GL_CULL_FACE);
}
