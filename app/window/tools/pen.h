/* What the pointer's events say beyond their place. */
#pragma once

#include "app/window/viewport/viewport.h"

typedef struct {
    double offset[2]; /* in pixels, from where the pointer is now */
    double pressure;
} TarnPenStep;

/* What the last event in a pane said of its device. */
typedef struct {
    double pressure;  /* 1 for a mouse */
    uint32_t time_ms; /* when it happened, which may be long before it is handled */
    bool erasing;     /* the pen is upside down */
    bool inside;      /* the pointer is over the pane */
    GArray *way;      /* TarnPenStep: the moves that GTK merged into that event, oldest first */
} TarnPen;

void tarn_pane_follow_pen(const Pane *pane); /* once, before any event */
const TarnPen *tarn_pane_pen(const Pane *pane);
