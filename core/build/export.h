/* Evaluating ports band by band, so that no size needs much memory. */
#pragma once

#include "core/eval/engine.h"
#include "core/io/raster.h"

/* Rows of all of a recipe's targets. */
typedef struct {
    const TarnRecipe *recipe; /* borrowed */
    float **planes;
    int most_rows;
    int first_row, rows; /* what the planes hold now */
} TarnBands;

TarnBands *tarn_bands_new(const TarnRecipe *recipe, int tile);
void tarn_bands_free(TarnBands *bands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnBands, tarn_bands_free)

bool tarn_bands_done(const TarnBands *bands);

/* Evaluates the next band with options' tile and progress. After a cancel it may be called again.
 */
bool tarn_bands_next(TarnBands *bands, TarnEngine *engine, const TarnRequest *options,
                     GError **error);

/* Writes one port to a file whose ending chooses the format. */
bool tarn_export_port(TarnEngine *engine, const TarnSnapshot *snapshot, TarnPortName port,
                      TarnGrid grid, const TarnRequest *options, const char *path, GError **error);
