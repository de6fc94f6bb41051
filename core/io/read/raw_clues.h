/* What the bytes of a file with no header say of how it is to be read. */
#pragma once

#include "core/io/read/raw_types.h"

enum { RAW_PIECES = 4 };

/* A few stretches of the file, or all of a small one. */
typedef struct {
    uint64_t length;
    GPtrArray *pieces;
    uint64_t starts[RAW_PIECES];
    size_t piece_bytes;
} RawExcerpt;

bool raw_read_excerpt(const TarnBinary *file, uint64_t header_bytes, RawExcerpt *excerpt,
                      GError **error);

/* The second differences of some samples, as a share of their spread: about 1 for noise. */
double raw_roughness(const RawExcerpt *excerpt, const TarnRawLayout *layout);

bool raw_is_pairs_of_bytes(const RawExcerpt *excerpt);

typedef enum { RAW_NO, RAW_PERHAPS, RAW_YES } RawVerdict;

RawVerdict raw_judge_signs(const RawExcerpt *excerpt, const TarnRawLayout *as_signed);
RawVerdict raw_judge_halves(const RawExcerpt *excerpt, TarnByteOrder order);
