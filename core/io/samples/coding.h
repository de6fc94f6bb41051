/* Heights that were saved as colours. */
#pragma once

#include "core/io/source.h"

typedef enum {
    TARN_CODING_GUESS,
    TARN_CODING_NONE, /* one channel, or grey saved as RGB */
    TARN_CODING_TERRARIUM,
    TARN_CODING_TERRAIN_RGB,
    TARN_CODING_BRIGHTNESS,
} TarnCoding;

/* Of three channels. name is the file's, which may hint at it. */
TarnCoding tarn_coding_guess(const TarnChannels *channels, double full_scale, const char *name,
                             bool *sure);

/* The result replaces red. */
void tarn_coding_decode(TarnCoding coding, float *red, const float *green, const float *blue,
                        size_t count);
