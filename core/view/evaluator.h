/* The thread that owns the device. The main thread posts what it wants to see, the newest wish
 * wins, and results come back as events on the main loop. No call here waits for evaluation.
 *
 * The viewed node goes first, and of that what is on screen; then thumbnails; then a build. */
#pragma once

#include "core/view/scene.h"

#include <gio/gio.h>

typedef struct TarnEvaluator TarnEvaluator;

typedef struct {
    TarnView view;
    int size;           /* of the finest preview */
    bool dragging;      /* more wishes are on their way, so refine only after a pause */
    TarnRect detail;    /* a part of the world's own grid to show in full, or empty */
    TarnPortName probe; /* a port whose values the inspector wants, or no node */
    const char *lock;   /* a node whose result is wanted for locking, or NULL */
} TarnWish;

typedef enum {
    TARN_EVENT_DEVICE,    /* text: its name */
    TARN_EVENT_FAILURE,   /* text: why nothing can be shown */
    TARN_EVENT_PROBLEMS,  /* table: node id to its fault; "" where only another's blocks it */
    TARN_EVENT_LOADED,    /* table: node id to the TarnResource that it loaded */
    TARN_EVENT_NOTES,     /* table: node id to a GArray of TarnNote */
    TARN_EVENT_SCENE,     /* scene, ms since the wish, and table: node id to a double of ms */
    TARN_EVENT_DETAIL,    /* scene */
    TARN_EVENT_PROBE,     /* node, picture */
    TARN_EVENT_THUMBNAIL, /* node, picture */
    TARN_EVENT_LOCKED,    /* node, and blobs or else text: why not */
    TARN_EVENT_BUILT,     /* manifest, or else text: why not; neither if it was cancelled */
} TarnEventKind;

/* Borrowed for the length of the call. */
typedef struct {
    TarnEventKind kind;
    char *text;
    GHashTable *table;
    TarnScene *scene;
    const char *node;
    TarnPicture *picture;
    GVariant *manifest;
    TarnBlobs *blobs;
    double ms;
    bool detailed; /* of a scene: the last detail is of the same wish */
} TarnEvent;

typedef void (*TarnEventHandler)(const TarnEvent *event, void *data);

typedef struct {
    bool previewing, building;
    bool build_waits; /* for another build of the same folder */
    const char *node; /* the id of the node at work, or NULL */
    double fraction, build_fraction;
    uint64_t used_bytes, budget_bytes;
} TarnEvaluatorStatus;

TarnEvaluator *tarn_evaluator_new(const TarnGpuOptions *options, TarnEventHandler handler,
                                  void *data);
void tarn_evaluator_free(TarnEvaluator *evaluator); /* cancels, and waits for the thread to end */

void tarn_evaluator_show(TarnEvaluator *evaluator, const TarnGraph *sealed, const TarnWish *wish);

/* Nothing more is heard of the wishes so far, and the next one's thumbnails are all sent anew. */
void tarn_evaluator_forget(TarnEvaluator *evaluator);

void tarn_evaluator_build(TarnEvaluator *evaluator, const TarnGraph *sealed, const char *profile,
                          const char *folder);

/* Runs a short errand after the previews, and ahead of a build. It must return its task. A newer
 * errand takes the place of one that waits, whose task then fails as cancelled. */
typedef void (*TarnErrand)(GTask *task, TarnEngine *engine, TarnShelf *shelf,
                           const TarnRequest *options);
void tarn_evaluator_run_errand(TarnEvaluator *evaluator, TarnErrand errand, GTask *task);

/* Stops the build if there is one, and otherwise the preview. */
void tarn_evaluator_cancel(TarnEvaluator *evaluator);

TarnEvaluatorStatus tarn_evaluator_status(TarnEvaluator *evaluator);
