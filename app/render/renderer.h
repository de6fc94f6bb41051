/* Draws a scene with OpenGL 3.3 or OpenGL ES 3.0. Every call needs its context to be current. */
#pragma once

#include "app/render/camera.h"

typedef enum { TARN_LOOK_NATURAL, TARN_LOOK_CLAY, TARN_LOOK_COLOUR, TARN_LOOK_CONTOURS } TarnLook;

typedef struct {
    const TarnScene *scene;
    const TarnScene *detail; /* a finer part of the same terrain, or NULL */
    TarnCamera camera;
    TarnLook look;
    int width, height;
    bool hurried;  /* the view is moving: it may draw less; see pace.h */
    double time_s; /* moves the ripples and the wind */
} TarnFrame;

typedef struct TarnRenderer TarnRenderer;

TarnRenderer *tarn_renderer_new(GError **error);
void tarn_renderer_free(TarnRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnRenderer, tarn_renderer_free)

/* Of the current context. With TARN_FULL_GL set, software draws all that a GPU would. */
bool tarn_gl_is_software(void);
bool tarn_renderer_is_software(const TarnRenderer *renderer);

/* Into the framebuffer that is bound. */
void tarn_renderer_draw(TarnRenderer *renderer, const TarnFrame *frame);

/* Draws a tiny terrain out of sight. Software compiles its shaders only as it first draws with
 * them, which takes a second or more, and is best done while the first scene is still being made.
 */
void tarn_renderer_rehearse(TarnRenderer *renderer);

/* The height between two contour lines. */
double tarn_contour_interval_m(const TarnScene *scene);

/* The largest of 1, 2 and 5 times a power of ten that is at most number. */
double tarn_round_number_below(double number);
