/* A sheet with ever coarser copies, all spanning the same ground, and sampling it anywhere. */
#pragma once

#include "core/geometry/box_index.h"
#include "core/io/samples/sheet.h"

enum { TARN_MAX_LEVELS = 32 };

typedef struct {
    int count;
    TarnSheet *levels[TARN_MAX_LEVELS];
} TarnPyramid;

TarnPyramid *tarn_pyramid_new(TarnSheet *sheet, GError **error); /* takes the sheet */
void tarn_pyramid_free(TarnPyramid *pyramid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnPyramid, tarn_pyramid_free)

size_t tarn_pyramid_weight(const TarnPyramid *pyramid);
bool tarn_pyramid_check(const TarnPyramid *pyramid, GError **error);

typedef struct {
    int level;
    bool cubic;
    TarnBox kept; /* columns and rows. Beyond it, its edge goes on, and blurs with distance. */
} TarnSampling;

/* At places that lie near each other, given as column and row of the finest level. */
void tarn_pyramid_sample(const TarnPyramid *pyramid, const TarnSampling *how,
                         const double (*places)[2], size_t count, float *values);
