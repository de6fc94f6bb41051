/* Private to the evaluator: the state that its thread works with. */
#pragma once

#include "core/view/evaluator.h"

typedef struct {
    TarnGraph *graph;
    TarnWish wish;
    double posted_ms;
    int era; /* from 1; it goes up when the wishes so far are forgotten */
} Posting;

typedef struct {
    TarnEvaluator *evaluator;
    TarnEngine *engine;
    TarnShelf *shelf;
    TarnScene *scene, *detail;  /* the last that were sent */
    GHashTable *thumbnail_keys; /* node id to the TarnKey that was sent */
    GHashTable *notes;          /* as in the event, of the wish in hand; or NULL */
    int era;                    /* of the last wish, or 0 */
    double work_per_ms;
    double patient_until_ms; /* until then, a newer wish does not cancel */
} Worker;

void worker_send(Worker *worker, TarnEvent event); /* takes what the event holds */

/* Waits for at most ms, and tells whether the preview is no longer wanted. */
bool worker_is_overtaken(Worker *worker, double ms);

/* A request that reports a preview's progress, and stops when that is no longer wanted. */
TarnRequest worker_request(Worker *worker);

void worker_preview(Worker *worker, const Posting *posting);

/* And first the probe. It needs a scene to have been sent. */
void worker_show_thumbnails(Worker *worker, const Posting *posting, const TarnSnapshot *snapshot,
                            const TarnLayers *layers);
