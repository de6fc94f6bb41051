#include "app/render/patches.h"

enum { CELLS = 16 };       /* along a patch's side, as in terrain.vert */
enum { SIDE = CELLS + 3 }; /* vertices, with a ring that forms the walls at the world's edge */
enum { VERTICES, INDICES, INSTANCES };

typedef struct {
    float x, y, size;
} Patch;

void tarn_patches_init(TarnPatches *patches)
{
    float vertices[SIDE * SIDE][2];
    uint16_t indices[(SIDE - 1) * (SIDE - 1) * 6];
    int count = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            static const int corners[] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
            vertices[y * SIDE + x][0] = (float)x - 1;
            vertices[y * SIDE + x][1] = (float)y - 1;
            for (int k = 0; k < 6 && x < SIDE - 1 && y < SIDE - 1; k++)
                indices[count++] = (uint16_t)(y * SIDE + x + corners[k]);
        }
    patches->index_count = count;
    glGenVertexArrays(1, &patches->vertex_array);
    glBindVertexArray(patches->vertex_array);
    glGenBuffers(G_N_ELEMENTS(patches->buffers), patches->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, patches->buffers[VERTICES]);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, patches->buffers[INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, patches->buffers[INSTANCES]);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(1, 1);
}

void tarn_patches_clear(TarnPatches *patches)
{
    glDeleteBuffers(G_N_ELEMENTS(patches->buffers), patches->buffers);
    glDeleteVertexArrays(1, &patches->vertex_array);
}

float tarn_patches_reach(int screen_height, float cell_pixels)
{
    /* Below about 4, a patch could meet one that is two sizes from its own. */
    return MAX((float)screen_height / (2 * tarn_camera_spread()) / cell_pixels / CELLS, 4);
}

static int compare_distance(const void *a, const void *b, void *eye)
{
    const Patch *left = a;
    const Patch *right = b;
    const float *from = eye;
    float difference = hypotf(left->x - from[0], left->y - from[1]) -
                       hypotf(right->x - from[0], right->y - from[1]);
    return (difference > 0) - (difference < 0);
}

static GArray *choose_patches(const TarnFrame *frame, mat4 matrix, float reach)
{
    const TarnScene *scene = frame->scene;
    const float *eye = frame->camera.eye;
    const TarnScene *finest = frame->detail ? frame->detail : scene;
    float smallest =
        1.4f * CELLS * (float)tarn_world_step_m(&scene->world, finest->height->grid, 0);
    float longer = (float)MAX(scene->world.size_m[0], scene->world.size_m[1]);
    float low = scene->height->low;
    float high = MAX(scene->height->high, (float)scene->world.sea_level_m);
    vec4 planes[6];
    glm_frustum_planes(matrix, planes);

    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(Patch));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Patch));
    g_array_append_vals(open, &(Patch){0, 0, longer}, 1);
    while (open->len) {
        Patch patch = g_array_index(open, Patch, open->len - 1);
        g_array_set_size(open, open->len - 1);
        vec3 box[2] = {
            {patch.x - eye[0], patch.y - eye[1], low - 0.05f * longer - eye[2]},
            {patch.x + patch.size - eye[0], patch.y + patch.size - eye[1], high - eye[2]}};
        if (patch.x >= scene->world.size_m[0] || patch.y >= scene->world.size_m[1] ||
            !glm_aabb_frustum(box, planes))
            continue;
        /* As terrain.vert measures it: across the ground, and down to the highest of it. */
        vec3 gap = {MAX(MAX(box[0][0], -box[1][0]), 0), MAX(MAX(box[0][1], -box[1][1]), 0),
                    MAX(-box[1][2], 0)};
        if (patch.size < smallest || glm_vec3_norm(gap) > reach * patch.size / 2) {
            g_array_append_val(chosen, patch);
            continue;
        }
        float half = patch.size / 2;
        Patch quarters[] = {{patch.x, patch.y, half},
                            {patch.x + half, patch.y, half},
                            {patch.x, patch.y + half, half},
                            {patch.x + half, patch.y + half, half}};
        g_array_append_vals(open, quarters, 4);
    }
    g_array_sort_with_data(chosen, compare_distance, (void *)eye); /* hidden ground is not shaded */
    return chosen;
}

void tarn_patches_draw(TarnPatches *patches, const TarnFrame *frame, mat4 matrix, float reach)
{
    g_autoptr(GArray) chosen = choose_patches(frame, matrix, reach);
    glBindVertexArray(patches->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, patches->buffers[INSTANCES]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(chosen->len * sizeof(Patch)), chosen->data,
                 GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, patches->index_count, GL_UNSIGNED_SHORT, NULL,
                            (GLsizei)chosen->len);
}
