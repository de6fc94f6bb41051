/* What Tarn refuses as too large, whoever made it. docs/limits.md lists these and the rest. */
#pragma once

#include "core/base/base.h"

enum {
    TARN_MOST_FILE_MIB = 2047, /* of a file that is read whole */
    TARN_MOST_JSON_VALUES = 20000000,
    TARN_MOST_NODES = 50000,
    TARN_MOST_NODE_MEMBERS = 1000, /* its parameters, its wires, or the window's notes on it */
    TARN_MOST_GROUP_DEPTH = 64,
    TARN_MOST_TABLE_ROWS = 1000000,
    TARN_MOST_DRAWN_POINTS = 5000000,
};

/* For a file that is to be read whole. One that is not there passes. */
bool tarn_file_check_size(const char *path, GError **error);

/* Whether JSON text, with a zero after it, is within the limits. The error gives only the cause. */
bool tarn_json_check(const char *text, size_t length, GError **error);
