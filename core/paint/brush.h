/* Brushes, and the strokes that they make on a paint layer.
 *
 *     g_autoptr(TarnStroke) stroke = tarn_stroke_new(node, &brush, &beneath);
 *     tarn_stroke_move(stroke, (TarnTouch){{x, y}, 1});     for each place of the pointer
 *     tarn_edit_put_stroke(draft, node->id, stroke);        as often as it should show
 */
#pragma once

#include "core/geometry/ground.h"
#include "core/paint/paint.h"

typedef struct {
    double place_m[2];
    double pressure; /* from 0 to 1; a mouse gives 1 */
} TarnTouch;

/* Spaces dabs evenly along a pointer's way, however its events fall. Start with a zeroed one. */
typedef struct {
    bool begun;
    TarnTouch last;
    double owed_m; /* of the way to the next dab */
} TarnDabSpacer;

/* Call until it is false: each true gives the next dab on the way to `to`. */
bool tarn_dab_next(TarnDabSpacer *spacer, TarnTouch to, double spacing_m, TarnTouch *dab);

/* 1 within the hard core, and easing to 0 at the rim over the outer share `falloff` of the radius.
 */
double tarn_brush_profile(double share_of_radius, double falloff);

/* A colour takes no offsets: raising and lowering paint it, and noise speckles it. */
typedef enum {
    TARN_BRUSH_RAISE, /* these two, noise and smooth leave an offset, which follows the ground */
    TARN_BRUSH_LOWER,
    TARN_BRUSH_SMOOTH,
    TARN_BRUSH_FLATTEN, /* to the value at which the stroke begins */
    TARN_BRUSH_SET,     /* to the brush's value: it sets a height, or paints a mask or a colour */
    TARN_BRUSH_RAMP,    /* evenly from where the stroke begins to where it is now */
    TARN_BRUSH_NOISE,
    TARN_BRUSH_ERASE,
    TARN_BRUSH_COUNT,
} TarnBrushKind;

typedef struct {
    TarnBrushKind kind;
    double size_m;   /* across */
    double strength; /* from 0 to 1. At 1, one pass raises heights by a quarter of the size. */
    double falloff;  /* from 0 to 1 */
    double spacing;  /* between dabs, as a share of the size */
    double detail_m; /* the largest cells to paint on; 0 follows the size */
    float value[3];  /* a height, a mask's value or a colour */
    double grain_m;  /* of noise; 0 follows the size */
    bool holds;      /* smoothing covers what lies beneath, and so stays as it is */
    bool bounded;    /* the layer is a mask, so results stay from 0 to 1 */
    bool pressure_sizes, ignores_pressure; /* usually pressure scales only the strength */

    const TarnGround *image; /* its shape, from tarn_brush_image_read; or NULL for a disc */
    double angle_deg;        /* of the image, clockwise */
    bool scatters;           /* each dab turns the image at random */
} TarnBrush;

#define TARN_USUAL_BRUSH ((TarnBrush){.size_m = 200, .strength = 0.5, .falloff = 1, .spacing = 0.1})

/* A picture's brightness, with its darkest 0 and its brightest 1. Where it is transparent, 0. */
TarnGround *tarn_brush_image_read(const char *path, GError **error);

/* What lies beneath a layer: one plane of a field, or red, green and blue. NULL reads as 0. */
typedef struct {
    const TarnGround *planes[3];
    const TarnGround *blurred; /* a field, as tarn_paint_smoothing_new describes; or NULL */
} TarnBeneath;

bool tarn_brush_reads_beneath(const TarnBrush *brush);

/* The value or colour that a layer gives over it. */
void tarn_paint_result_at(const TarnNode *painted, const TarnBeneath *beneath,
                          const double place_m[2], float result[3]);

typedef struct TarnStroke TarnStroke;

/* Borrows the brush's image and the planes beneath. beneath may be NULL. */
TarnStroke *tarn_stroke_new(const TarnNode *painted, const TarnBrush *brush,
                            const TarnBeneath *beneath);
void tarn_stroke_free(TarnStroke *stroke);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnStroke, tarn_stroke_free)

void tarn_stroke_move(TarnStroke *stroke, TarnTouch to);
void tarn_stroke_lift(TarnStroke *stroke); /* the next move leaves no dabs on its way */
void tarn_stroke_dwell(TarnStroke *stroke,
                       double pressure); /* one more dab, as an airbrush gives */

/* The node must hold what the last call, or else tarn_stroke_new, left in it. */
void tarn_edit_put_stroke(TarnGraph *graph, const char *id, TarnStroke *stroke);
