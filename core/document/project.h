/* Projects on disk, in either form. */
#pragma once

#include "core/graph/graph.h"

/* A project is written in the oldest version that can hold it. Version 2 adds nodes' blobs, and in
 * SQLite a row for each row of a long table. */
enum { TARN_FORMAT_VERSION = 2 };

/* Reads either form, told by its contents, into a sealed graph. Never writes to the file.
 * A fault that a node can carry (a cycle, a bad value, an unknown type) does not stop it. */
TarnGraph *tarn_project_read(const char *path, GError **error);

/* Replaces path atomically: with the JSON form if it ends in .json, else with SQLite. Paths are
 * written as they stand; tarn_edit_rebase makes them fit another folder. */
bool tarn_project_write(const TarnGraph *graph, const char *path, GError **error);

bool tarn_project_is_sqlite(const char *path);
bool tarn_project_check_version(int64_t version, GError **error);
