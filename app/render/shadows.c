#include "app/render/shadows.h"

void tarn_shadows_clear(TarnShadows *shadows)
{
    glDeleteFramebuffers(1, &shadows->framebuffer);
    glDeleteTextures(1, &shadows->texture);
}

static void include_sphere(vec3 box[2], mat4 axes, float *sphere)
{
    vec3 centre;
    glm_mat4_mulv3(axes, sphere, 1, centre);
    for (int i = 0; i < 3; i++) {
        box[0][i] = MIN(box[0][i], centre[i] - sphere[3]);
        box[1][i] = MAX(box[1][i], centre[i] + sphere[3]);
    }
}

/* How far off it is; infinitely, if neither it nor its shadow is likely to be in view. */
static float distance_in_view(TarnCluster *cluster, const TarnCamera *camera, vec4 planes[6])
{
    vec3 centre;
    glm_vec3_sub(cluster->sphere, (float *)camera->eye, centre);
    return tarn_frustum_meets(planes, centre, cluster->sphere[3] + 2 * cluster->most_m)
               ? glm_vec3_norm(centre) - cluster->sphere[3]
               : INFINITY;
}

/* A cluster can be far larger than what is seen of it. */
static void keep_to_view(vec3 wanted[2], const TarnFrame *frame, mat4 axes, float reach_m)
{
    vec3 seen[2];
    glm_aabb_invalidate(seen);
    for (int k = 0; k < 10; k++) {
        vec4 sphere = {0, 0, 0, 20};
        if (k < 9)
            tarn_camera_ray(&frame->camera, (float)frame->width / (float)frame->height,
                            (float)(k % 3 - 1), floorf((float)k / 3) - 1, sphere);
        glm_vec3_scale(sphere, reach_m, sphere);
        glm_vec3_add(sphere, (float *)frame->camera.eye, sphere);
        include_sphere(seen, axes, sphere);
    }
    glm_vec3_maxv(wanted[0], seen[0], wanted[0]);
    glm_vec3_minv(wanted[1], seen[1], wanted[1]);
}

/* Across the sun's rays it holds the nearer instances in view, and along them all. */
static bool find_wanted(const TarnClusters *clusters, const TarnFrame *frame, mat4 view, mat4 axes,
                        vec3 wanted[2])
{
    const TarnCamera *camera = &frame->camera;
    vec4 planes[6];
    glm_frustum_planes(view, planes);
    float nearest = INFINITY;
    vec3 all[2];
    glm_aabb_invalidate(all);
    glm_aabb_invalidate(wanted);
    for (guint i = 0; i < clusters->clusters->len; i++) {
        nearest = fminf(nearest, distance_in_view(tarn_cluster_at(clusters, i), camera, planes));
        include_sphere(all, axes, tarn_cluster_at(clusters, i)->sphere);
    }
    float above =
        camera->eye[2] - tarn_scene_surface_m(frame->scene, camera->eye[0], camera->eye[1]);
    float reach = 250 + 5 * MAX(MAX(nearest, above), 0);
    for (guint i = 0; i < clusters->clusters->len; i++)
        if (distance_in_view(tarn_cluster_at(clusters, i), camera, planes) < reach)
            include_sphere(wanted, axes, tarn_cluster_at(clusters, i)->sphere);
    if (isfinite(nearest))
        keep_to_view(wanted, frame, axes, reach);
    wanted[0][2] = all[0][2];
    wanted[1][2] = all[1][2];
    return wanted[0][0] < wanted[1][0] && wanted[0][1] < wanted[1][1];
}

static float breadth(vec3 box[2])
{
    return MAX(box[1][0] - box[0][0], box[1][1] - box[0][1]);
}

bool tarn_shadows_fit(TarnShadows *shadows, const TarnInstances *instances, const TarnFrame *frame,
                      mat4 view, vec3 sun)
{
    mat4 axes;
    vec3 wanted[2];
    glm_look(GLM_VEC3_ZERO, (vec3){-sun[0], -sun[1], -sun[2]}, sun[2] > 0.999f ? GLM_YUP : GLM_ZUP,
             axes);
    if (!find_wanted(&instances->clusters, frame, view, axes, wanted)) {
        shadows->valid = false;
        return false;
    }
    if (shadows->valid && glm_vec3_eqv(sun, shadows->sun) &&
        glm_aabb_contains(shadows->box, wanted) && breadth(shadows->box) < 1.8f * breadth(wanted))
        return false;
    vec3 *box = shadows->box;
    for (int i = 0; i < 3; i++) { /* with room to move, and for shadows to fade out */
        float margin = 0.1f * (wanted[1][i] - wanted[0][i]) + 0.1f;
        box[0][i] = wanted[0][i] - margin;
        box[1][i] = wanted[1][i] + margin;
    }
    mat4 lens;
    glm_ortho(box[0][0], box[1][0], box[0][1], box[1][1], -box[1][2], -box[0][2], lens);
    glm_mat4_mul(lens, axes, shadows->matrix);
    glm_vec3_copy(sun, shadows->sun);
    shadows->texel_m = breadth(box) / (float)shadows->side;
    shadows->valid = true;
    return true;
}

void tarn_shadows_bind(TarnShadows *shadows)
{
    if (!shadows->texture) {
        glGenTextures(1, &shadows->texture);
        glBindTexture(GL_TEXTURE_2D, shadows->texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadows->side, shadows->side, 0,
                     GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glBindTexture(GL_TEXTURE_2D, 0);
        glGenFramebuffers(1, &shadows->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadows->texture,
                               0);
        glDrawBuffers(1, (GLenum[]){GL_NONE});
        glReadBuffer(GL_NONE);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glViewport(0, 0, shadows->side, shadows->side);
    glClear(GL_DEPTH_BUFFER_BIT);
}
