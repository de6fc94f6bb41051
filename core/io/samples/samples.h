/* A window of a raster made fit for use: decoded, without gaps, and at every level of detail. */
#pragma once

#include "core/base/key.h"
#include "core/io/samples/coding.h"
#include "core/io/samples/pyramid.h"

typedef struct {
    TarnCoding coding;
    double no_data; /* a further value that marks gaps, or NaN */
    bool smooths_steps;
} TarnSampleOptions;

typedef struct {
    TarnRect window;
    TarnPyramid *planes[3]; /* heights in the file's unit; or grey, or red, green and blue */
    TarnPyramid *valid;     /* or a picture's alpha; NULL if it is 1 throughout */
    TarnKey digest;

    TarnCoding coding;
    bool coding_is_sure;
    double least, most;
    double gap_share;
    double stray; /* an untagged value that was taken to mark gaps, or NaN */
    double step;  /* between its values, if they come in steps; else 0 */
} TarnSamples;

/* The source's options say whether it is heights or a picture. The error names the file. */
TarnSamples *tarn_samples_read(const TarnSource *source, const char *path, TarnRect window,
                               const TarnSampleOptions *options, GError **error);
void tarn_samples_free(TarnSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnSamples, tarn_samples_free)

size_t tarn_samples_weight(const TarnSamples *samples);

static inline bool tarn_samples_span_0_to_1(const TarnSamples *samples)
{
    return samples->least > -0.1 && samples->most < 1.1 && samples->most > samples->least;
}
