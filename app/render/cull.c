#include "app/render/cull.h"

#include "app/render/renderer.h"

#include <string.h>

enum { ROWS, SPHERES, JOBS, BATCHES, COMMANDS, KEPT }; /* the bindings in cull.comp */
enum { MOST_GROUPS = 65535 };                          /* that OpenGL must take along one axis */

typedef struct {
    GLuint count, instances, first, base_vertex, reserved;
} Command;

void tarn_cull_init(TarnCull *cull)
{
    *cull = (TarnCull){tarn_gl_is_software() ? 0 : gl_compute_program_new("cull.comp")};
    glGenBuffers(TARN_CULL_BUFFERS, cull->buffers);
}

void tarn_cull_clear(TarnCull *cull)
{
    glDeleteProgram(cull->program);
    glDeleteBuffers(TARN_CULL_BUFFERS, cull->buffers);
    g_free(cull->numbers);
}

static void fill(const TarnCull *cull, int buffer, const void *data, size_t bytes)
{
    glBindBuffer(GL_ARRAY_BUFFER, cull->buffers[buffer]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data,
                 buffer <= SPHERES ? GL_STATIC_DRAW
                 : data            ? GL_STREAM_DRAW
                                   : GL_DYNAMIC_COPY);
}

/* As cull.comp does. Returns its batch, or -1. */
static int cull_one(TarnPlan *plan, TarnSight *sight, const TarnJob *job, float sphere[4],
                    TarnInstanceRow *row)
{
    vec3 centre;
    glm_vec3_sub(sphere, sight->origin, centre);
    float away = sight->parallel ? 1 : MAX(glm_vec3_norm(centre) - sphere[3], 0.01f);
    float pixels = sphere[3] * sight->pixels_per_m / away;
    float above = pixels / (job->least_pixels * (1 + job->spread * row->rank)) - 1;
    if (above < 0 || !tarn_frustum_meets(plan->planes, centre, sphere[3]))
        return -1;
    glm_vec3_sub(row->at, sight->origin, row->at);
    if (job->spread > 0) /* it grows in, where it would otherwise pop up */
        glm_vec3_scale(row->scale, MIN(0.3f + 6 * above, 1), row->scale);
    guint level = (guint)tarn_level_for(pixels / job->shrink);
    return (int)(job->batch + CLAMP(level, job->levels & 255, job->levels >> 8));
}

static void cull_here(TarnCull *cull, TarnPlan *plan, const TarnClusters *clusters,
                      TarnSight *sight)
{
    g_autofree TarnInstanceRow *rows = g_new(TarnInstanceRow, plan->starts[plan->batches]);
    for (guint i = 0; i < plan->jobs->len; i++) {
        const TarnJob *job = &g_array_index(plan->jobs, TarnJob, i);
        for (guint k = job->first; k < job->first + job->count; k++) {
            TarnInstanceRow row = clusters->rows[k];
            int batch = cull_one(plan, sight, job, clusters->spheres[k], &row);
            if (batch >= 0)
                rows[plan->starts[batch] + cull->numbers[batch]++] = row;
        }
    }
    guint kept = 0;
    for (guint i = 0; i < plan->batches; i++) {
        memmove(rows + kept, rows + plan->starts[i], cull->numbers[i] * sizeof *rows);
        plan->starts[i] = kept;
        kept += cull->numbers[i];
    }
    plan->starts[plan->batches] = kept;
    fill(cull, KEPT, rows, kept * sizeof *rows);
    cull->room = 0;
}

static void write_commands(TarnCull *cull, const TarnPlan *plan, const GPtrArray *models)
{
    g_autoptr(GArray) commands = g_array_new(FALSE, FALSE, sizeof(Command));
    g_autofree guint *batches = g_new0(guint, 4 * (size_t)plan->batches);
    for (size_t i = 0; i < plan->batches; i++) {
        const TarnModel *model = models->pdata[i / TARN_LEVELS];
        if (plan->starts[i] == plan->starts[i + 1])
            continue;
        batches[4 * i] = plan->starts[i];
        batches[4 * i + 1] = cull->numbers[i] = commands->len;
        batches[4 * i + 2] = model->parts->len;
        for (guint k = 0; k < model->parts->len; k++) {
            TarnIndexRun run = g_array_index(model->parts, TarnModelPart, k).runs[i % TARN_LEVELS];
            g_array_append_vals(commands, &(Command){run.count, 0, run.first}, 1);
        }
    }
    fill(cull, BATCHES, batches, 4 * sizeof(guint) * plan->batches);
    fill(cull, COMMANDS, commands->data, commands->len * sizeof(Command));
}

static void cull_on_card(TarnCull *cull, TarnPlan *plan, const TarnClusters *clusters,
                         TarnSight *sight)
{
    if (!cull->loaded) {
        fill(cull, ROWS, clusters->rows, clusters->count * sizeof *clusters->rows);
        fill(cull, SPHERES, clusters->spheres, clusters->count * sizeof *clusters->spheres);
        cull->loaded = true;
    }
    if (cull->room < plan->starts[plan->batches]) {
        cull->room = plan->starts[plan->batches] / 4 * 5 + 4;
        fill(cull, KEPT, NULL, cull->room * sizeof(TarnInstanceRow));
    }
    fill(cull, JOBS, plan->jobs->data, plan->jobs->len * sizeof(TarnJob));
    for (GLuint i = 0; i < TARN_CULL_BUFFERS; i++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, cull->buffers[i]);
    GLuint program = cull->program;
    glUseProgram(program);
    glUniform4fv(glGetUniformLocation(program, "planes"), 6, plan->planes[0]);
    glUniform3fv(glGetUniformLocation(program, "origin"), 1, sight->origin);
    glUniform2fv(glGetUniformLocation(program, "world_m"), 1, sight->world_m);
    glUniform2f(glGetUniformLocation(program, "lens"), sight->pixels_per_m, sight->parallel);
    for (guint done = 0; done < plan->jobs->len; done += MOST_GROUPS) {
        glUniform1ui(glGetUniformLocation(program, "first_job"), done);
        glDispatchCompute(MIN(plan->jobs->len - done, MOST_GROUPS), 1, 1);
    }
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, cull->buffers[COMMANDS]);
}

void tarn_cull_run(TarnCull *cull, TarnPlan *plan, const TarnClusters *clusters,
                   const GPtrArray *models, TarnSight *sight)
{
    g_free(cull->numbers);
    cull->numbers = g_new0(guint, plan->batches);
    /* A town's meshes mostly stand once each, and then there is nothing to gain. */
    cull->indirect = cull->program && plan->starts[plan->batches] > 4 * plan->jobs->len;
    if (!plan->jobs->len)
        return;
    if (cull->indirect) {
        write_commands(cull, plan, models);
        cull_on_card(cull, plan, clusters, sight);
    } else {
        cull_here(cull, plan, clusters, sight);
    }
}

void tarn_cull_draw(const TarnCull *cull, const TarnPlan *plan, const TarnModel *model, guint part,
                    guint level)
{
    guint batch = model->index * TARN_LEVELS + level;
    TarnIndexRun run = g_array_index(model->parts, TarnModelPart, part).runs[level];
    if (plan->starts[batch] == plan->starts[batch + 1] || !run.count)
        return;
    glBindVertexArray(model->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, cull->buffers[KEPT]);
    for (GLuint i = 0; i < TARN_INSTANCE_ATTRIBUTES; i++)
        gl_attribute(TARN_INSTANCE_ATTRIBUTE + i, 4, GL_FLOAT, sizeof(TarnInstanceRow),
                     plan->starts[batch] * sizeof(TarnInstanceRow) + i * sizeof(vec4));
    if (cull->indirect)
        glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                               GSIZE_TO_POINTER((cull->numbers[batch] + part) * sizeof(Command)));
    else
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)run.count, GL_UNSIGNED_INT,
                                GSIZE_TO_POINTER(run.first * sizeof(uint32_t)),
                                (GLsizei)cull->numbers[batch]);
}
