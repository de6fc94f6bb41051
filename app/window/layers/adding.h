/* Choosing what goes into a slot: a new layer from the gallery, or something that exists. */
#pragma once

#include "app/window/layers/sources.h"

void tarn_show_gallery(TarnSession *session, GtkWidget *near, TarnSlot slot);

/* Wires the choice to the slot's port; or, as_layer, adds a reference layer that reads it. */
void tarn_show_sources(TarnSession *session, GtkWidget *near, TarnSlot slot, bool as_layer);

/* Adds a raster with this name, or the like of it if that is taken, and returns its top slot. */
TarnSlot tarn_add_named_raster(TarnGraph *graph, TarnRasterRole role, const char *name);
