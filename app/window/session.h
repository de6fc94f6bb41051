/* What the window's panels share: the document, the selection and the evaluator's results.
 *
 * Signals, all without arguments unless noted:
 *   opened, graph-changed, selection-changed (also the scope, the pin and the solo), scene-changed,
 *   results-changed (problems, times, thumbnails and the probe), work-started,
 *   notice (text), built (the manifest or NULL, and why not or NULL). */
#pragma once

#include "core/document/document.h"
#include "core/graph/analysis.h"
#include "core/graph/structure.h"
#include "core/layers/edit.h"
#include "core/view/evaluator.h"

#include <adwaita.h>

#define TARN_TYPE_SESSION (tarn_session_get_type())
G_DECLARE_FINAL_TYPE(TarnSession, tarn_session, TARN, SESSION, GObject)

/* Panels read these, and change them only through the functions below. */
struct _TarnSession {
    GObject object;
    GtkWidget *window; /* the parent of dialogs */
    TarnDocument *document;
    TarnEvaluator *evaluator;
    const TarnGraph *graph;
    TarnLayers *layers;

    GPtrArray *selection; /* ids; the last is the active one */
    const char *scope;    /* the group that the canvas shows, or NULL */
    const char *output;   /* which of the active node's outputs is viewed, or NULL */
    TarnPortName pin;     /* viewed whatever is selected, if it has a node */
    bool solo;            /* the pinned layer is shown without those beneath it */
    TarnWish wish;

    char *device_name, *failure;
    TarnScene *scene, *detail;
    GHashTable *problems, *resources, *notes, *times, *thumbnails; /* by node id */
    const char *probed_node;
    TarnPicture
        *probe; /* what the active node's range applies to, or the ground beneath its paths */
    double latency_ms; /* from the last wish to its finest picture */

    GPtrArray *monitors; /* of the linked files */
    TarnKey monitored;
    guint reload_timer;
};

TarnSession *tarn_session_new(void);
void tarn_session_close(TarnSession *self); /* ends the evaluator and the document */
void tarn_session_restart_evaluator(TarnSession *self);
void tarn_session_set_document(TarnSession *self, TarnDocument *document); /* takes it */

/* Zeroed memory that lives as long as the session. clear, if not NULL, runs before it is freed. */
void *tarn_session_own(TarnSession *self, size_t size, GDestroyNotify clear);
#define tarn_session_listen(self, signal, function, data)                                          \
    g_signal_connect_swapped(self, signal, G_CALLBACK(function), data)

/* Listens for as long as a widget lives. */
#define tarn_session_listen_while(self, signal, function, data, widget)                            \
    tarn_session_connect_while(self, signal, G_CALLBACK(function), data, widget)
void tarn_session_connect_while(TarnSession *self, const char *signal, GCallback function,
                                void *data, GtkWidget *widget);

void tarn_session_notify(TarnSession *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An edit under way: change graph, leave any refusal in error, and finish it. */
typedef struct {
    TarnSession *session;
    const char *label;
    TarnGraph *graph;
    GError *error;
} TarnEdit;

TarnEdit tarn_session_edit(TarnSession *self, const char *label);
bool tarn_edit_finish(TarnEdit *edit); /* commits it, or shows why not */
void tarn_edit_finish_and_select(TarnEdit *edit, const char *id);

void tarn_session_begin_gesture(TarnSession *self);
void tarn_session_end_gesture(TarnSession *self, bool keep);
void tarn_session_set_param(TarnSession *self, const char *id, const TarnParam *param,
                            GVariant *value);

const TarnNode *tarn_session_active(const TarnSession *self); /* or NULL */
bool tarn_session_is_selected(const TarnSession *self, const char *id);
void tarn_session_select(TarnSession *self, const char *id); /* NULL selects nothing */
void tarn_session_select_many(TarnSession *self, const GPtrArray *ids);
void tarn_session_toggle_selected(TarnSession *self, const char *id);
void tarn_session_enter(TarnSession *self, const char *scope);
void tarn_session_view_output(TarnSession *self, const char *port);
void tarn_session_pin(TarnSession *self, const char *id, bool solo); /* NULL lets go */

/* Call after changing wish. */
void tarn_session_refresh(TarnSession *self);

/* The node whose result stands for this one: a group's first output, else itself. */
const char *tarn_session_result_of(const TarnSession *self, const char *id);
const char *tarn_session_problem(const TarnSession *self, const char *id); /* "" if only blocked */
const TarnNote *tarn_session_warning(const TarnSession *self, const char *id); /* or NULL */
cairo_surface_t *tarn_session_thumbnail(const TarnSession *self, const char *id);

/* The limits of a node that selects or maps a range of values; false if it has none. */
bool tarn_node_range_params(const TarnNode *node, const TarnParam *limits[2]);
