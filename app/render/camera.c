#include "app/render/camera.h"

float tarn_camera_spread(void)
{
    return 0.33f;
}

float tarn_scene_surface_m(const TarnScene *scene, double x_m, double y_m)
{
    return (float)MAX(tarn_picture_value_at(scene->height, &scene->world, x_m, y_m),
                      scene->world.sea_level_m);
}

void tarn_camera_axes(const TarnCamera *camera, vec3 forward, vec3 right, vec3 up)
{
    float heading = glm_rad(camera->heading_deg);
    float pitch = glm_rad(camera->pitch_deg);
    glm_vec3_copy((vec3){sinf(heading) * cosf(pitch), cosf(heading) * cosf(pitch), -sinf(pitch)},
                  forward);
    glm_vec3_copy((vec3){cosf(heading), -sinf(heading), 0}, right);
    glm_vec3_cross(right, forward, up);
}

void tarn_camera_pivot(const TarnCamera *camera, vec3 pivot)
{
    tarn_camera_ray(camera, 1, 0, 0, pivot);
    for (int i = 0; i < 3; i++)
        pivot[i] = camera->eye[i] + pivot[i] * camera->distance_m;
}

void tarn_camera_look_at(TarnCamera *camera, const vec3 pivot)
{
    vec3 forward;
    tarn_camera_ray(camera, 1, 0, 0, forward);
    for (int i = 0; i < 3; i++)
        camera->eye[i] = pivot[i] - forward[i] * camera->distance_m;
}

void tarn_camera_frame(TarnCamera *camera, const TarnScene *scene, float aspect)
{
    float east = (float)scene->world.size_m[0];
    float north = (float)scene->world.size_m[1];
    float low = MAX(scene->height->low, (float)scene->world.sea_level_m);
    float relief = MAX(scene->height->high - low, 0);
    float radius = hypotf(east, north) / 2;
    float tall = radius * fabsf(sinf(glm_rad(camera->pitch_deg))) + relief / 2;
    /* A little too close for the corners: the land matters more than its outline. */
    camera->distance_m = 0.95f * MAX(tall, radius / aspect) / tarn_camera_spread();
    tarn_camera_look_at(camera, (vec3){east / 2, north / 2, low + 0.25f * relief - 0.05f * radius});
}

void tarn_camera_turn(TarnCamera *camera, float heading_deg, float pitch_deg)
{
    camera->heading_deg = fmodf(camera->heading_deg + heading_deg + 360, 360);
    camera->pitch_deg = glm_clamp(camera->pitch_deg + pitch_deg, -80, 89.9f);
}

void tarn_camera_orbit(TarnCamera *camera, float heading_deg, float pitch_deg)
{
    vec3 pivot;
    tarn_camera_pivot(camera, pivot);
    tarn_camera_turn(camera, heading_deg, MAX(pitch_deg, MIN(1 - camera->pitch_deg, 0)));
    tarn_camera_look_at(camera, pivot);
}

void tarn_camera_zoom(TarnCamera *camera, const vec3 toward, float factor)
{
    factor = glm_clamp(camera->distance_m * factor, 0.5f, 1e9f) / camera->distance_m;
    for (int i = 0; i < 3; i++)
        camera->eye[i] = toward[i] + (camera->eye[i] - toward[i]) * factor;
    camera->distance_m *= factor;
}

static bool is_over_world(const TarnScene *scene, const vec3 point)
{
    return tarn_picture_covers(scene->height, &scene->world, point[0], point[1]);
}

void tarn_camera_stay_above(TarnCamera *camera, const TarnScene *scene, float clearance_m)
{
    if (is_over_world(scene, camera->eye))
        camera->eye[2] =
            MAX(camera->eye[2],
                tarn_scene_surface_m(scene, camera->eye[0], camera->eye[1]) + clearance_m);
}

static float farthest_m(const TarnCamera *camera, const TarnScene *scene)
{
    const double *size = scene->world.size_m;
    vec3 middle = {(float)size[0] / 2, (float)size[1] / 2, scene->height->low};
    return glm_vec3_distance((float *)camera->eye, middle) + (float)hypot(size[0], size[1]) +
           scene->height->high - scene->height->low;
}

void tarn_camera_matrix(const TarnCamera *camera, const TarnScene *scene, float aspect, mat4 matrix)
{
    vec3 forward;
    vec3 right;
    vec3 up;
    tarn_camera_axes(camera, forward, right, up);
    float far = farthest_m(camera, scene);
    float clearance =
        fabsf(camera->eye[2] - tarn_scene_surface_m(scene, camera->eye[0], camera->eye[1]));
    float near = MAX(MIN(clearance, camera->distance_m) / 8, far * 1e-5f);
    mat4 view;
    mat4 lens;
    glm_look(GLM_VEC3_ZERO, forward, up, view);
    glm_perspective(2 * atanf(tarn_camera_spread()), aspect, near, far, lens);
    glm_mat4_mul(lens, view, matrix);
}

void tarn_camera_ray(const TarnCamera *camera, float aspect, float x, float y, vec3 direction)
{
    vec3 right;
    vec3 up;
    tarn_camera_axes(camera, direction, right, up);
    glm_vec3_muladds(right, x * aspect * tarn_camera_spread(), direction);
    glm_vec3_muladds(up, y * tarn_camera_spread(), direction);
    glm_vec3_normalize(direction);
}

bool tarn_camera_project(const TarnCamera *camera, float aspect, const vec3 point, vec2 place)
{
    vec3 forward;
    vec3 right;
    vec3 up;
    vec3 offset;
    tarn_camera_axes(camera, forward, right, up);
    glm_vec3_sub((float *)point, (float *)camera->eye, offset);
    float depth = glm_vec3_dot(offset, forward) * tarn_camera_spread();
    place[0] = glm_vec3_dot(offset, right) / (depth * aspect);
    place[1] = glm_vec3_dot(offset, up) / depth;
    return depth > 1e-3f;
}

static bool is_underground(const TarnCamera *camera, const TarnScene *scene, const vec3 direction,
                           float along, vec3 point)
{
    for (int i = 0; i < 3; i++)
        point[i] = camera->eye[i] + direction[i] * along;
    return is_over_world(scene, point) &&
           point[2] <= tarn_scene_surface_m(scene, point[0], point[1]);
}

bool tarn_camera_pick(const TarnCamera *camera, const TarnScene *scene, const vec3 direction,
                      vec3 hit)
{
    float far = farthest_m(camera, scene);
    float least_step = (float)tarn_world_step_m(&scene->world, scene->height->grid, 0) / 2;
    float above = 0;
    float below = least_step;
    while (!is_underground(camera, scene, direction, below, hit)) {
        if (below > far)
            return false;
        above = below;
        below += MAX(least_step, below / 500);
    }
    for (int i = 0; i < 16; i++)
        *(is_underground(camera, scene, direction, (above + below) / 2, hit) ? &below : &above) =
            (above + below) / 2;
    return true;
}
