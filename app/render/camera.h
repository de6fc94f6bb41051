/* Where the viewport looks from. Metres; x east, y north, z up. */
#pragma once

#include "core/view/scene.h"

#include <cglm/cglm.h>

typedef struct {
    vec3 eye;
    float heading_deg; /* clockwise from north */
    float pitch_deg;   /* below the horizon */
    float distance_m;  /* to the point that it orbits */
} TarnCamera;

/* Frames the whole scene, and keeps the camera's direction. */
void tarn_camera_frame(TarnCamera *camera, const TarnScene *scene, float aspect);
#define TARN_USUAL_CAMERA ((TarnCamera){.heading_deg = 22, .pitch_deg = 27})

void tarn_camera_axes(const TarnCamera *camera, vec3 forward, vec3 right, vec3 up);
void tarn_camera_pivot(const TarnCamera *camera, vec3 pivot);
void tarn_camera_look_at(TarnCamera *camera,
                         const vec3 pivot); /* from its distance and direction */

void tarn_camera_turn(TarnCamera *camera, float heading_deg, float pitch_deg); /* about the eye */
void tarn_camera_orbit(TarnCamera *camera, float heading_deg, float pitch_deg);
void tarn_camera_zoom(TarnCamera *camera, const vec3 toward, float factor);
void tarn_camera_stay_above(TarnCamera *camera, const TarnScene *scene, float clearance_m);

/* The tangent of half the vertical field of view. */
float tarn_camera_spread(void);

/* From a point relative to the eye, which keeps floats precise in a large world, to clip space. */
void tarn_camera_matrix(const TarnCamera *camera, const TarnScene *scene, float aspect,
                        mat4 matrix);

/* Screen places run from -1 to 1, with y up. */
void tarn_camera_ray(const TarnCamera *camera, float aspect, float x, float y, vec3 direction);
bool tarn_camera_project(const TarnCamera *camera, float aspect, const vec3 point, vec2 place);

/* Where a ray from the eye first meets the ground. */
bool tarn_camera_pick(const TarnCamera *camera, const TarnScene *scene, const vec3 direction,
                      vec3 hit);

/* The ground, or the sea above it. */
float tarn_scene_surface_m(const TarnScene *scene, double x_m, double y_m);
