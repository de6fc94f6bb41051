/* Assimp crashes on many damaged files, so it runs in a process of its own, which hands back a
 * stream of records. */
#pragma once

#include "core/mesh/reader.h"

#include <stdio.h>

enum { MOST_VERTICES = 1 << 25, NAME_BYTES = 1024 };

typedef enum {
    RECORD_PICTURE, /* embedded, and followed by `count` bytes */
    RECORD_PIECE,   /* followed by `count` TarnVertex, and by three uint32_t for each triangle */
    RECORD_FAULT,   /* Assimp's words are its name */
    RECORD_TOO_LARGE,
    RECORD_END,
} RecordKind;

typedef struct {
    uint32_t kind, count, triangles;
    uint32_t two_sided, opaque;
    char name[NAME_BYTES]; /* of a picture, or of a piece's texture */
} Record;

/* Runs after a fork, and so uses nothing of GLib's that takes a lock. */
void scene_write(const char *path, FILE *stream);

/* Leaves the texture zero if the bytes are no picture, or too large a one. */
void picture_decode(GBytes *file, TarnTexture *texture);
