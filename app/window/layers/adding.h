/* Choosing what goes into a slot: a new layer from the gallery, or something that exists. */
#pragma once

#include "app/window/session.h"

void tarn_show_gallery(TarnSession *session, GtkWidget *near, TarnSlot slot);

/* Wires the choice to the slot's port; or, as_layer, adds a reference layer that reads it. */
void tarn_show_sources(TarnSession *session, GtkWidget *near, TarnSlot slot, bool as_layer);

/* A layer whose `source` is a stack of its own, or a reference. Returns its id. */
const char *tarn_add_folder(TarnEdit *edit, TarnSlot slot);
bool tarn_node_is_folder(const TarnNode *node);
#define TARN_FOLDER_PORT "source"

char *tarn_input_label(const TarnNode *node, const char *port);
char *tarn_source_label(const TarnGraph *graph, TarnLink link);
