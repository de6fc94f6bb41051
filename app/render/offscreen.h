/* Rendering with no display, through EGL. */
#pragma once

#include "app/render/renderer.h"

typedef struct TarnOffscreen TarnOffscreen;

/* Makes its context current. It prefers a real GPU. With TARN_GLES set, it uses OpenGL ES. */
TarnOffscreen *tarn_offscreen_new(GError **error);
void tarn_offscreen_free(TarnOffscreen *offscreen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnOffscreen, tarn_offscreen_free)

const char *tarn_offscreen_name(const TarnOffscreen *offscreen);

/* Returns when the picture is finished. */
bool tarn_offscreen_draw(TarnOffscreen *offscreen, const TarnFrame *frame, GError **error);

/* Draws at twice the size and averages. */
bool tarn_offscreen_write_png(TarnOffscreen *offscreen, const TarnFrame *frame, const char *path,
                              GError **error);
