/* What several tools draw over the viewport. */
#pragma once

#include "app/window/tools/tool.h"

/* Adds a line to the path, in pieces so that it lies on the terrain. */
void tarn_trace_on_ground(const Pane *pane, cairo_t *cr, const double from_m[2],
                          const double to_m[2]);

/* The same through some corners, as a new part of the path. */
void tarn_trace_corners(const Pane *pane, cairo_t *cr, const TarnCorner *corners, guint count,
                        bool closed);

/* Fills the path, with a dark edge. */
void tarn_fill_clearly(cairo_t *cr, uint32_t colour);

void tarn_draw_dot(const Pane *pane, cairo_t *cr, TarnCorner at, double radius, uint32_t colour);
void tarn_draw_selection_box(cairo_t *cr, const ToolPointer *from, const ToolPointer *to);

/* A ring that lies on the terrain, with a fainter one round its hard core. */
void tarn_draw_brush_ring(const Pane *pane, cairo_t *cr, const double centre_m[2], double radius_m,
                          double falloff, uint32_t colour);
