/* The layer view. */
#pragma once

#include "app/window/commands.h"

typedef struct {
    TarnSession *session;
    GtkWidget *widget, *tools, *list, *scrolled, *keys;
    GPtrArray *lines;      /* LayerLine, from top to bottom; their widgets own them */
    GHashTable *collapsed; /* ids */
    TarnKey shape;
    guint rebuilding;
    const char *dragged;     /* the id of the row in hand */
    bool selects_by_pointer; /* so the list must not scroll from under it */
    GtkWidget *marked;       /* the widget that shows where it would land */
    TarnRasterRole new_role; /* of the raster that is being named */
} TarnLayerPanel;

typedef struct {
    TarnLayerPanel *panel;
    const char *id;
    GtkWidget *widget, *picture, *mask, *blend, *opacity, *name;
} LayerLine;

TarnLayerPanel *tarn_layer_panel_new(TarnSession *session);
const LayerLine *layer_panel_line(const TarnLayerPanel *self, const char *id);
void layer_panel_toggle_collapsed(TarnLayerPanel *self, const char *id);
void layer_panel_toggle_all_collapsed(TarnLayerPanel *self);

/* pointer.c */
void layer_panel_add_pointer_input(TarnLayerPanel *self);
void layer_panel_move_material(TarnLayerPanel *self, const char *id, int places_up);

/* line.c */
LayerLine *layer_line_new(TarnLayerPanel *panel, const TarnRow *row, int depth);
void layer_line_refresh(LayerLine *line);
GtkWidget *layer_line_invitation(LayerLine *line); /* beneath an empty raster; else NULL */

/* commands.c */
void layer_panel_add_commands(TarnLayerPanel *self);

/* overview.c: which rasters read which. */
GtkWidget *tarn_overview_new(void *session);
