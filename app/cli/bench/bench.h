/* The benchmark's cases. Each suite is a file here that defines bench_SUITE_cases. */
#pragma once

#include "app/cli/cli.h"
#include "app/render/offscreen.h"
#include "core/graph/edit.h"

typedef enum {
    BENCH_COLD,     /* all of the graph, with nothing cached */
    BENCH_EDIT,     /* an edit, with all else cached */
    BENCH_READBACK, /* a cached result, to the host */
    BENCH_PICTURE,  /* an edit, its scene and a finished 1920 × 1080 frame */
    BENCH_FRAME,    /* that frame alone */
} BenchKind;

typedef struct {
    TarnEngine *engine;
    TarnShelf *shelf;
    TarnOffscreen *offscreen;
    TarnGraph *graph;
    TarnGrid grid;
    TarnScene *scene;
    float *samples;
    double device_ms;    /* that "it" took last */
    double bytes_per_ms; /* of the copy pass, at its best */
    int largest;         /* the size at which that is measured */
    double bytes;        /* that the last run moved on the device */
} Bench;

/* What is timed is the node "it". A list of cases ends with a zeroed one. */
typedef struct {
    const char *name;
    BenchKind kind;
    int size;
    double target_ms;     /* on an H100-class GPU; 0 if there is none */
    const char *type;     /* of "it", which then reads noise */
    const char *edited;   /* the number that an edit nudges */
    const char *settings; /* as for --set, with spaces between; or NULL */
    const char *port;     /* NULL means the main output */
    bool dragged;         /* a picture is made as during a gesture, with global results stale */
    bool on_processor;    /* the size and the target hold on any device */

    /* A point node's, read and written. Only the device's time for "it" then counts, and the target
     * is 1.3 times the copy pass's cost for as many bytes. */
    int planes;

    TarnGraph *(*graph)(void);       /* instead of type; not sealed */
    void (*edit)(TarnGraph *graph);  /* instead of edited */
    bool (*run)(Bench *, GError **); /* instead of evaluating "it" */
} BenchCase;

/* growth.c prints a table of its own. only may be NULL, and brief makes each case tiny. */
bool bench_growth(TarnEngine *engine, const char *only, bool brief, GError **error);
