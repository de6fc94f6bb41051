#include "app/render/instances.h"

#include "core/mesh/plants.h"

void tarn_instances_init(TarnInstances *instances)
{
    *instances = (TarnInstances){tarn_models_new()};
    tarn_cull_init(&instances->cull);
}

void tarn_instances_clear(TarnInstances *instances)
{
    g_clear_pointer(&instances->models, tarn_models_free);
    tarn_clusters_clear(&instances->clusters);
    tarn_cull_clear(&instances->cull);
}

void tarn_instances_set(TarnInstances *instances, const GPtrArray *points)
{
    tarn_clusters_make(&instances->clusters, points, instances->models);
    instances->cull.loaded = false;
}

static GPtrArray *drawn_of(const GArray *list, TarnKey *key)
{
    GPtrArray *points = g_ptr_array_new();
    for (guint i = 0; i < list->len; i++) {
        const TarnSceneShapes *shapes = &g_array_index(list, TarnSceneShapes, i);
        if (!shapes->drawn)
            continue;
        g_ptr_array_add(points, shapes->product->data);
        *key = tarn_key_add(*key, &shapes->product->digest, sizeof *key);
    }
    return points;
}

bool tarn_instances_update(TarnInstances *instances, const TarnScene *scene)
{
    TarnKey key = tarn_key_add((TarnKey){0}, scene->world.size_m, sizeof scene->world.size_m);
    g_autoptr(GPtrArray) points = drawn_of(scene->shapes, &key);
    if (tarn_key_equal(&key, &instances->held))
        return false;
    instances->held = key;
    tarn_instances_set(instances, points);
    return true;
}

static void draw_model(TarnInstances *self, const TarnPlan *plan, const TarnSight *sight,
                       const TarnModel *model, bool textured)
{
    GLuint program = sight->programs[model->plant >= 0][textured];
    if (model->plant >= 0) {
        const TarnPlantFacts *facts = &tarn_plants[model->plant];
        glUniform3f(glGetUniformLocation(program, "plant"), facts->height_m, facts->bend,
                    tarn_model_is_herb(model));
    }
    for (guint k = 0; k < model->parts->len; k++) {
        const TarnModelPart *part = &g_array_index(model->parts, TarnModelPart, k);
        if ((part->texture != 0) != textured)
            continue;
        /* From the sun, an open mesh casts a shadow with either side. */
        (part->two_sided || sight->parallel ? glDisable : glEnable)(GL_CULL_FACE);
        if (textured) {
            glBindTexture(GL_TEXTURE_2D, part->texture);
            glUniform1f(glGetUniformLocation(program, "cut_out"), part->cut_out);
        }
        for (guint level = 0; level < TARN_LEVELS; level++)
            tarn_cull_draw(&self->cull, plan, model, k, level);
    }
}

float tarn_instances_draw(TarnInstances *instances, TarnSight *sight)
{
    g_auto(TarnPlan) plan = {0};
    const GPtrArray *models = tarn_models_list(instances->models);
    tarn_plan_make(&plan, &instances->clusters, instances->models, sight);
    tarn_cull_run(&instances->cull, &plan, &instances->clusters, models, sight);
    /* Leaves are near and hide much, so they go before the solid plants behind them. */
    static const struct {
        bool plant, textured;
    } passes[] = {{false, false}, {false, true}, {true, true}, {true, false}};
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        glUseProgram(sight->programs[passes[pass].plant][passes[pass].textured]);
        for (size_t i = 0; i < models->len; i++) {
            const TarnModel *model = models->pdata[i];
            if ((model->plant >= 0) == passes[pass].plant &&
                plan.starts[i * TARN_LEVELS] != plan.starts[(i + 1) * TARN_LEVELS])
                draw_model(instances, &plan, sight, model, passes[pass].textured);
        }
    }
    glEnable(GL_CULL_FACE);
    return plan.least_pixels;
}
