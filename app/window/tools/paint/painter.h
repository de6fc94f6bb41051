/* The tool of a paint layer. */
#pragma once

#include "app/window/tools/pen.h"
#include "app/window/tools/tool.h"
#include "core/paint/brush.h"

typedef enum { SURFACE_HEIGHT, SURFACE_MASK, SURFACE_COLOUR, SURFACE_COUNT } Surface;

typedef struct {
    Tool tool;
    TarnBrushKind kinds[SURFACE_COUNT];
    bool navigating;    /* the brush is put down */
    GVariant *settings; /* an object of those that the user has changed */
    TarnGround *image;
    char *image_name;
    GtkWidget *panel; /* weak */

    /* What lies beneath a layer, as some graph had it. */
    struct {
        TarnGraph *graph;
        const char *id;
        int size;
        GPtrArray *planes; /* TarnGround, and last a field's blurred copy; NULL if it could not be
                              computed */
        bool asking;
    } beneath;

    const Pane *pane; /* that the pointer was last in */
    double pixel[2];
    GdkModifierType modifiers;

    TarnStroke *stroke;
    const char *stroke_label;
    TarnBrush stroke_brush;
    TarnScene *stroke_scene; /* the pointer keeps to this, or it would climb what it raises */
    GPtrArray *stroke_planes;
    double start_m[2];
    guint dwell_timer, still_ticks;
} Painter;

/* paint.c */
Surface painter_surface(const Painter *self);
void painter_end_stroke(Painter *self);

/* beneath.c */
void painter_ask_beneath(Painter *self);
bool painter_knows_beneath(const Painter *self); /* of the active node, if not quite up to date */
TarnBeneath painter_beneath(const Painter *self);

/* settings.c */
TarnBrush painter_brush(const Painter *self);
void painter_scale_setting(Painter *self, const char *key, double factor);
void painter_take_value(Painter *self, const float value[3]);
GtkWidget *painter_panel_new(Tool *tool, const TarnNode *node);
void painter_refresh_panel(Painter *self);

/* bar.c */
GtkWidget *painter_bar_new(Tool *tool, const TarnNode *node);
void painter_refresh_bar(Painter *self);
bool painter_choose_by_key(Painter *self, guint key);
const char *painter_brush_label(Surface surface, TarnBrushKind kind);

static inline void painter_changed(Painter *self)
{
    if (!tarn_tool_node(&self->tool))
        return;
    painter_refresh_bar(self);
    painter_refresh_panel(self);
    tarn_tool_redraw(&self->tool);
}
