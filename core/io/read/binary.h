/* A file that is read in pieces. An error gives only the cause. */
#pragma once

#include "core/base/base.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct {
    int descriptor;
    uint64_t length;
} TarnBinary;

TarnBinary *tarn_binary_open(const char *path, GError **error);
void tarn_binary_close(TarnBinary *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnBinary, tarn_binary_close)

/* A copy of these bytes, with a zero after them. */
uint8_t *tarn_binary_read(const TarnBinary *file, uint64_t offset, size_t size, GError **error);

/* The little-endian whole number of size bytes. */
static inline uint64_t tarn_unsigned_at(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}
