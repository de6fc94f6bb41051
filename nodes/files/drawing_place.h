/* Bringing a vector file from its own coordinates into the world's. */
#pragma once

#include "core/eval/shelf.h"
#include "core/io/vector/drawing.h"
#include "nodes/files/adjustment.h"

typedef enum {
    TARN_DRAWING_AUTO,
    TARN_DRAWING_AS_METRES,
    TARN_DRAWING_FITTED,
    TARN_DRAWING_STRETCHED,
} TarnDrawingPlacement;

typedef struct {
    TarnImportFrame frame;
    TarnDrawing *drawing; /* in world metres */
} TarnPlacedDrawing;

/* For a node with the parameters `path`, `placement` and `crs`. Holds a TarnPlacedDrawing. */
TarnResource *tarn_drawing_load(TarnLoading *loading, GError **error);

/* Makes world hold the file with a margin, and gives it the file's place on the Earth. A drawing on
 * a page gives it only its proportions. */
bool tarn_drawing_own_world(const TarnNode *node, const char *path, TarnWorld *world,
                            GError **error);
