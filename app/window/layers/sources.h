/* What a slot or an input can read of the things that the project has already. */
#pragma once

#include "app/window/picker.h"

/* The picks' values start with this. */
#define TARN_SOURCE_PREFIX "source\n"

/* Adds a pick for each output that the slot can read: through its port, or as_layer through a new
 * layer. With likely_only, just those that were made for such a slot, in one section. */
void tarn_picks_add_sources(GArray *picks, const TarnSession *session, TarnSlot slot, bool as_layer,
                            bool likely_only);

/* Carries out such a pick. Returns the id of the layer that it adds, if it adds one. */
const char *tarn_add_source(TarnEdit *edit, TarnSlot slot, bool as_layer, const char *value);

/* A layer whose `source` is a stack of its own, or a reference. Returns its id. */
const char *tarn_add_folder(TarnEdit *edit, TarnSlot slot);
bool tarn_node_is_folder(const TarnNode *node);
#define TARN_FOLDER_PORT "source"

/* The material that takes what the others leave. With no mask of its own, it gives a reader
 * nothing. */
bool tarn_node_is_bare_base(const TarnNode *node);

char *tarn_input_label(const TarnNode *node, const char *port);
char *tarn_source_label(const TarnGraph *graph, TarnLink link);
