#include "app/window/viewport/viewport.h"

float pane_aspect(const Pane *pane)
{
    return (float)MAX(gtk_widget_get_width(pane->area), 1) /
           (float)MAX(gtk_widget_get_height(pane->area), 1);
}

void pane_ray(const Pane *pane, double x, double y, vec3 direction)
{
    tarn_camera_ray(&pane->viewport->camera, pane_aspect(pane),
                    (float)(2 * x / MAX(gtk_widget_get_width(pane->area), 1) - 1),
                    (float)(1 - 2 * y / MAX(gtk_widget_get_height(pane->area), 1)), direction);
}

double pane_pixels_per_m(const Pane *pane)
{
    TarnViewport *self = pane->viewport;
    double height = MAX(gtk_widget_get_height(pane->area), 1);
    if (!pane->flat)
        return height / (2 * tarn_camera_spread() * self->camera.distance_m);
    if (self->map_pixels_per_m > 0)
        return self->map_pixels_per_m;
    const double *size_m = self->session->graph->world.size_m;
    self->map_centre_m[0] = size_m[0] / 2;
    self->map_centre_m[1] = size_m[1] / 2;
    return 0.94 * MIN(height * pane_aspect(pane) / size_m[0], height / size_m[1]);
}

bool pane_to_ground(const Pane *pane, double x, double y, vec3 ground)
{
    const TarnViewport *self = pane->viewport;
    const TarnScene *scene = self->session->scene;
    if (!scene)
        return false;
    if (!pane->flat) {
        vec3 direction;
        pane_ray(pane, x, y, direction);
        return tarn_camera_pick(&self->camera, scene, direction, ground);
    }
    double scale = pane_pixels_per_m(pane);
    ground[0] =
        (float)(self->map_centre_m[0] + (x - gtk_widget_get_width(pane->area) / 2.0) / scale);
    ground[1] =
        (float)(self->map_centre_m[1] - (y - gtk_widget_get_height(pane->area) / 2.0) / scale);
    ground[2] = tarn_scene_surface_m(scene, ground[0], ground[1]);
    return true;
}

bool pane_from_ground(const Pane *pane, const double place_m[2], double pixel[2])
{
    double z_m = pane->flat
                     ? 0
                     : tarn_scene_surface_m(pane->viewport->session->scene, place_m[0], place_m[1]);
    return pane_from_space(pane, (double[]){place_m[0], place_m[1], z_m}, pixel);
}

bool pane_from_space(const Pane *pane, const double place_m[3], double pixel[2])
{
    const TarnViewport *self = pane->viewport;
    double half[] = {gtk_widget_get_width(pane->area) / 2.0,
                     gtk_widget_get_height(pane->area) / 2.0};
    if (pane->flat) {
        double scale = pane_pixels_per_m(pane);
        pixel[0] = half[0] + (place_m[0] - self->map_centre_m[0]) * scale;
        pixel[1] = half[1] - (place_m[1] - self->map_centre_m[1]) * scale;
        return true;
    }
    vec3 point = {(float)place_m[0], (float)place_m[1], (float)place_m[2]};
    vec2 place;
    bool ahead = tarn_camera_project(&self->camera, pane_aspect(pane), point, place);
    pixel[0] = half[0] * (1 + place[0]);
    pixel[1] = half[1] * (1 - place[1]);
    return ahead && fabsf(place[0]) < 20 && fabsf(place[1]) < 20;
}
