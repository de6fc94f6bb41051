/* Work for the evaluator's thread on the project as it is now, whose result a tool waits for. */
#pragma once

#include "app/window/session.h"

typedef struct Errand Errand;

typedef struct {
    /* On the evaluator's thread. */
    void *(*run)(const Errand *, GError **error);
    GDestroyNotify free_result;

    /* Back on the main thread, unless it was called off or the window has closed. To keep the
     * result, steal it. */
    void (*done)(Errand *);
} ErrandType;

struct Errand {
    const ErrandType *type;
    TarnSession *session;
    void *owner;
    TarnPortName port; /* what it is about */
    union {
        TarnBox box;
        TarnKey known;
        int size;
    };
    GCancellable *called_off; /* or NULL */

    /* For run. */
    TarnGraph *graph;
    TarnEngine *engine;
    TarnShelf *shelf;
    const TarnRequest *options;

    /* For done. Any new wish interrupts an errand, and so does a newer errand while it waits. */
    void *result;
    GError *error;
    bool interrupted;
    int tries;
};

/* Takes the members up to called_off, and tries. So done may start its own errand again. */
void tarn_errand_start(const Errand *model);
