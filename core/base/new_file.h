/* A file that replaces its namesake whole or not at all. */
#pragma once

#include "core/base/key.h"

typedef struct {
    char *path;
    char *temporary; /* write here: an empty, hidden sibling */
} TarnNewFile;

TarnNewFile *tarn_new_file_begin(const char *path, GError **error);

/* Gets the bytes onto the disk. Lets several files be made safe before any is renamed. */
bool tarn_new_file_sync(TarnNewFile *file, GError **error);
bool tarn_new_file_commit(TarnNewFile *file, GError **error);

/* Removes the temporary file unless it was committed. */
void tarn_new_file_free(TarnNewFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnNewFile, tarn_new_file_free)

bool tarn_new_file_write(TarnNewFile *file, const void *data, size_t size, GError **error);
bool tarn_file_replace(const char *path, const void *data, size_t size, GError **error);

/* Set an error that names path, the cause for the errno value code, and a cure. Return false. */
bool tarn_fail_to_write(GError **error, const char *path, int code);
bool tarn_fail_to_read(GError **error, const char *path, int code);

GBytes *tarn_file_read(const char *path, GError **error);

/* Reads the first size bytes of a regular file; what the file lacks is zero. */
bool tarn_file_peek(const char *path, void *start, size_t size, GError **error);

/* Changes when the file is written, replaced or removed. */
TarnKey tarn_file_stamp(const char *path);
