/* The panel that shows the active node's parameters, or else the project's pinned ones. */
#pragma once

#include "app/window/session.h"

GtkWidget *tarn_inspector_new(TarnSession *session);

/* presets.c: lists the active node's own presets and the user's. */
GtkWidget *tarn_presets_row_new(TarnSession *session);

/* inputs.c: a row that shows where one of the active node's inputs comes from, and changes that. */
GtkWidget *tarn_input_row_new(TarnSession *session, const TarnNode *node, const char *port,
                              const char *label);

/* range.c: both follow the values that the active node's range applies to. */
GtkWidget *tarn_range_histogram_new(TarnSession *session);
void tarn_range_fit_sliders(const TarnSession *session, const GPtrArray *fields);

/* notes.c: what a node has to tell, with a button for each cure. */
GtkWidget *tarn_notes_panel_new(TarnSession *session, const char *id);

/* locking.c: adds to the active node's title row, or to the box below it. */
void tarn_locking_add(TarnSession *session, GtkWidget *title, GtkWidget *box);

/* exporting.c: for an active node whose objects show, but would be left out of a build. */
void tarn_exporting_add(TarnSession *session, GtkWidget *box);
