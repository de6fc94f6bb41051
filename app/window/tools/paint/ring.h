/* What any tool with a brush needs in the viewport. */
#pragma once

#include "app/window/tools/tool.h"

/* A ring that lies on the terrain, in either pane, with a fainter one round its hard core. */
void tarn_draw_brush_ring(const Pane *pane, cairo_t *cr, const double centre_m[2], double radius_m,
                          double falloff, uint32_t colour);

typedef struct {
    double offset[2]; /* in pixels, from where the pointer is now */
    double pressure;
} TarnPenStep;

/* What the last event in a pane said of its device. */
typedef struct {
    double pressure; /* 1 for a mouse */
    bool erasing;    /* the pen is upside down */
    bool inside;     /* the pointer is over the pane */
    GArray *way;     /* TarnPenStep: the moves that GTK merged into that event, oldest first */
} TarnPen;

/* Starts to follow the pane at the first call, which a tool should make for both panes along with
 * its bar. */
const TarnPen *tarn_pane_pen(const Pane *pane);
