/* The kinds of number that a file with no header may hold. */
#pragma once

#include "core/io/codec.h"
#include "core/io/read/binary.h"

#include <math.h>

static const struct {
    const char *name;
    size_t size;
    bool floats;
    TarnRawType as_signed; /* of an unsigned type */
    double handicap;       /* where the ending suggests another */
} raw_types[] = {
    [TARN_RAW_UINT8] = {N_("8-bit"), 1, .handicap = 1.2},
    [TARN_RAW_UINT16] = {N_("16-bit"), 2, .as_signed = TARN_RAW_INT16, 1.2},
    [TARN_RAW_INT16] = {N_("signed 16-bit"), 2, .handicap = 1.2},
    [TARN_RAW_UINT32] = {N_("32-bit whole numbers"), 4, .as_signed = TARN_RAW_INT32, 8},
    [TARN_RAW_INT32] = {N_("signed 32-bit"), 4, .handicap = 8},
    [TARN_RAW_FLOAT32] = {N_("32-bit floats"), 4, true, .handicap = 1.2},
    [TARN_RAW_FLOAT64] = {N_("64-bit floats"), 8, true, .handicap = 8},
    [TARN_RAW_FLOAT16] = {N_("16-bit floats"), 2, true, .handicap = 1},
};

static inline float raw_half_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    float size = exponent == 31 ? NAN
                 : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return bits >> 15 ? -size : size;
}

static inline float raw_value_at(const uint8_t *bytes, const TarnRawLayout *layout)
{
    bool big = layout->order == TARN_BIG_ENDIAN;
    if (layout->type == TARN_RAW_UINT8)
        return *bytes;
    if (raw_types[layout->type].size == 2) {
        uint16_t bits = (uint16_t)(bytes[!big] << 8 | bytes[big]);
        if (layout->type == TARN_RAW_FLOAT16)
            return raw_half_value(bits);
        return layout->type == TARN_RAW_INT16 ? (float)(int16_t)bits : (float)bits;
    }
    if (layout->type == TARN_RAW_FLOAT64) {
        union {
            uint64_t bits;
            double number;
        } wide = {tarn_unsigned_at(bytes, 8)};
        wide.bits = big ? GUINT64_SWAP_LE_BE(wide.bits) : wide.bits;
        return (float)wide.number;
    }
    union {
        uint32_t bits;
        int32_t whole;
        float number;
    } word = {(uint32_t)tarn_unsigned_at(bytes, 4)};
    word.bits = big ? GUINT32_SWAP_LE_BE(word.bits) : word.bits;
    if (layout->type == TARN_RAW_FLOAT32)
        return word.number;
    return layout->type == TARN_RAW_INT32 ? (float)word.whole : (float)word.bits;
}
