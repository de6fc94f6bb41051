#include "app/render/gl.h"
#include "app/render/renderer.h"

/* Its side is no power of two, as a terrain's is none: software compiles apart for those. */
enum { SIDE = 5, FRAME_SIDE = 32 };

void tarn_renderer_rehearse(TarnRenderer *renderer)
{
    float values[SIDE * SIDE] = {0};
    uint8_t rgba[SIDE * SIDE * 4] = {0};
    TarnPicture picture = {tarn_key_add_text((TarnKey){0}, "rehearsal"),
                           {SIDE, SIDE},
                           {0, 0, SIDE, SIDE},
                           values,
                           rgba,
                           .layers = 1};
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(TarnSceneShapes));
    TarnScene scene = {{.size_m = {1e5, 1e5}}, TARN_USUAL_VIEW,   .height = &picture,
                       .paint = &picture,      .light = &picture, .water = &picture,
                       .shapes = shapes};
    TarnFrame frame = {&scene, .camera = TARN_USUAL_CAMERA, .width = FRAME_SIDE,
                       .height = FRAME_SIDE};
    tarn_camera_frame(&frame.camera, &scene, 1);

    GLint bound = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &bound);
    GlTarget unseen = {0};
    gl_target_bind(&unseen, FRAME_SIDE, FRAME_SIDE, 0);
    tarn_renderer_draw(renderer, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)bound);
    gl_target_clear(&unseen);
}
