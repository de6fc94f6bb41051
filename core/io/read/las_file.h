/* The points in a LAS file, versions 1.0 to 1.4. An error gives only the cause. */
#pragma once

#include "core/io/crs.h"
#include "core/io/read/binary.h"

typedef struct {
    double at[3];
    bool usable; /* neither noise nor withheld */
    bool ground, first, last;
} LasPoint;

typedef struct {
    TarnBinary *file;
    uint64_t start, count;
    size_t record_bytes;
    int format;
    double scale[3], offset[3];
    char *crs;        /* as the file gives it, or NULL */
    double unit_m[2]; /* along the ground and upward; 0 if it does not say */
} LasFile;

LasFile *las_open(const char *path, GError **error);
void las_close(LasFile *las);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LasFile, las_close)

size_t las_chunk_count(const LasFile *las);
GArray *las_read_chunk(const LasFile *las, size_t chunk, GError **error); /* of LasPoint */
