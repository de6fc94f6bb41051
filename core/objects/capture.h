/* Turning a box of finished ground into behaviours of an asset. */
#pragma once

#include "core/eval/engine.h"
#include "core/objects/edit.h"

typedef struct {
    const char *layer; /* the stamp layer that gets the object */
    TarnBox box;       /* from the first sample to the last */
    double origin_m;   /* the mean height of its edge */
    GArray *sheets;
} TarnCapture;

/* Evaluates the layer's result, and every material and mask that is not empty in the box. If the
 * layer lies in a mask, the Height output stands for the ground. */
TarnCapture *tarn_capture_take(TarnEngine *engine, TarnShelf *shelf, const TarnGraph *sealed,
                               const char *layer, TarnBox box, const TarnRequest *options,
                               GError **error);
void tarn_capture_free(TarnCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnCapture, tarn_capture_free)

/* Makes the asset, with the selection as its parts, and places it where it was taken. Each stack
 * that has no layer for its behaviour gets one on top. Returns the asset node's id. */
const char *tarn_edit_add_capture(TarnGraph *graph, const TarnCapture *capture,
                                  GHashTable *selection, GError **error);

/* Call these when a row of any table is duplicated or removed. A behaviour's captured ground is
 * kept under its row's id, and has to follow. */
void tarn_edit_copy_ground(TarnGraph *graph, const char *id, const TarnParam *table,
                           const char *row_id, const char *copy_id);
void tarn_edit_drop_ground(TarnGraph *graph, const char *id, const TarnParam *table,
                           const char *row_id);
