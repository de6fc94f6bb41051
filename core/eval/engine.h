/* Runs recipes on a device, with one cache under one memory budget. It belongs to one thread. */
#pragma once

#include "core/eval/recipe.h"

typedef struct TarnEngine TarnEngine;

/* Hears how far a request is, from 0 to 1, and which node is at work. False cancels. */
typedef bool (*TarnProgress)(double fraction, const TarnNode *node, void *data);

/* What a stage found wrong with its node's settings. */
typedef struct {
    int node; /* its index in the snapshot */
    char *text;
} TarnFault;

typedef struct {
    TarnRect rect; /* empty means the whole grid */

    /* Where each of the recipe's targets goes: rect's samples, row by row. NULL leaves the
     * results on the device. */
    float *const *results;
    TarnRect part;           /* of rect, which alone is read back then; empty means all */
    size_t stride;           /* samples from row to row; 0 means the width that is read back */
    TarnResource **products; /* by target, or NULL: gets a reference to each that is a product */

    int tile;     /* forces tiles of this many samples a side */
    bool one_off; /* caches only the global stages, which other rectangles will need too */
    TarnProgress progress;
    void *progress_data;
    double *node_ms;        /* by node index, or NULL: the time of each stage that runs is added */
    TarnFault *fault;       /* or NULL; filled in if that is why the request fails */
    const char *disk_cache; /* a folder in which processes share their global results, or NULL */
    GArray *patched;        /* or NULL: gets a TarnBox for each rectangle that is patched */
} TarnRequest;

TarnEngine *tarn_engine_new(const TarnGpuOptions *options, GError **error);
void tarn_engine_free(TarnEngine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnEngine, tarn_engine_free)

TarnGpu *tarn_engine_gpu(const TarnEngine *engine);
/* After each request, the listener hears the notes of the nodes and products that it drew on. */
void tarn_engine_listen(TarnEngine *engine, TarnListener listener, void *data);
void tarn_engine_clear_cache(TarnEngine *engine);

/* How many stages have run so far. */
uint64_t tarn_engine_stages_run(const TarnEngine *engine);

/* What their passes have read and written, if each touched each of its fields' samples once. */
uint64_t tarn_engine_bytes_moved(const TarnEngine *engine);

/* Splits the request if it would not fit the budget. After a lost device it tries once more. */
bool tarn_engine_run(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *request,
                     GError **error);

/* Runs only the request's global stages, and so fills its disk cache. */
bool tarn_engine_prepare(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *request,
                         GError **error);

/* The product of a vector port, whose data is TarnShapes. Uses options' progress and disk cache. */
TarnResource *tarn_engine_fetch(TarnEngine *engine, const TarnSnapshot *snapshot, TarnPortName port,
                                const TarnRequest *options, GError **error);

/* As tarn_recipe_new. But for the sake of a gesture, the global stages that a local edit has
 * reached give their last results, if those are still cached; *stale is then set. */
TarnRecipe *tarn_engine_hasty_recipe(TarnEngine *engine, const TarnSnapshot *snapshot,
                                     const TarnPortName *ports, int count, TarnGrid grid,
                                     bool *stale);

/* The work that the whole grid, or a rectangle, would take now, in samples copied. What is cached,
 * or can be patched, counts as none. */
double tarn_engine_estimate(TarnEngine *engine, const TarnRecipe *recipe);
double tarn_engine_estimate_rect(TarnEngine *engine, const TarnRecipe *recipe, TarnRect rect);

/* What a recipe's targets are made from. Whoever keeps a copy of them keeps this beside it. */
typedef struct TarnEdition TarnEdition;

TarnEdition *tarn_edition_new(const TarnRecipe *recipe);
void tarn_edition_free(TarnEdition *edition);

/* Whether only local edits lie between the two. */
bool tarn_edition_is_near(const TarnEdition *edition, const TarnRecipe *recipe);

/* Outside this rectangle, which may be empty or the whole grid, the targets are as they were. */
TarnRect tarn_engine_changed_since(TarnEngine *engine, const TarnRecipe *recipe,
                                   const TarnEdition *edition, const TarnRequest *options);
